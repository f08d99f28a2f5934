import sqlite3
import sys
from contextlib import closing

import pytest
from pandas.testing import assert_frame_equal
from pydantic import Field

import sim
from sim.engine import Game, Model, Unit, provenance
from sim.engine.registry import find_game
from sim.engine.streams import BLOCK
from sim.study import keys, solving
from sim.study.store import Store
from tests.study.test_sweeps import SHOT, WAYS

pytestmark = pytest.mark.usefixtures("no_plots")

GRID = {
    "attacker.weapons.0.attacks": [3, 4, 6],
    "attacker.weapons.0.rules": [[], ["Ceaseless"]],
    "attacker.weapons.0.hit": [2, 4],
    "defender.save": [3, 5],
}


def same(table, expected):
    assert_frame_equal(table, expected, check_exact=True)
    assert table.attrs == expected.attrs


def execute(desk, statement):
    with closing(sqlite3.connect(desk.out / "store.sqlite")) as db, db:
        return db.execute(statement).fetchall()


@pytest.mark.parametrize(("mode", "method"), WAYS)
def test_a_second_run_plays_nothing(desk, mode, method, capsys):
    first = sim.sweep(desk.scenario(mode), method=method, out=desk.out, workers=1)
    assert desk.plays()
    same(sim.sweep(desk.scenario(mode), method=method, out=desk.out, progress=True), first)
    assert not desk.plays()
    reused = "4 of 4 exact cells" if method == "exact" else "40,000 of 40,000 trials"
    assert f"Reusing {reused}" in capsys.readouterr().err


@pytest.mark.parametrize(("mode", "method"), WAYS)
def test_widening_plays_only_the_new_cells(desk, mode, method):
    options = {"method": method, "trials": 500}
    wider = {
        "foe": {"cases": {"same": {}, "new": {"defender.skill": 5}}},
        "attacker.skill": [5, 4, 3, 2, 1],
    }
    expected = sim.sweep(desk.scenario(mode), wider, **options)
    sim.sweep(desk.scenario(mode), out=desk.out, **options)
    desk.plays()
    same(sim.sweep(desk.scenario(mode), wider, out=desk.out, **options), expected)
    assert len(desk.plays()) == 6 if method == "exact" else desk.trials_played() == 6 * 500


@pytest.mark.parametrize("mode", ["toss", "race"])
def test_changing_the_trials_plays_only_what_is_not_stored(desk, mode):
    for trials, new in [(3000, 3000), (20_000, 17_000), (1000, 1000), (3000, 0), (20_001, 1)]:
        options = {"method": "monte_carlo", "trials": trials, "workers": 1}
        table = sim.sweep(desk.scenario(mode), out=desk.out, **options)
        assert desk.trials_played() == 4 * new
        same(table, sim.sweep(desk.scenario(mode), **options))
        desk.plays()


def test_a_gap_between_stored_trials_is_filled(desk):
    options = {"trials": 2 * BLOCK + 100, "out": desk.out, "workers": 1}
    whole = sim.sweep(desk.scenario("race"), **options)
    desk.plays()
    execute(desk, "DELETE FROM sampled WHERE block = 1")
    same(sim.sweep(desk.scenario("race"), **options), whole)
    assert desk.trials_played() == 4 * BLOCK


def test_a_precision_resumes_and_ignores_further_stored_trials(desk):
    options = {"method": "monte_carlo", "precision": 0.008}
    expected = sim.sweep(desk.scenario("aim"), **options)
    sim.sweep(desk.scenario("aim"), method="monte_carlo", trials=50_000, out=desk.out)
    same(sim.sweep(desk.scenario("aim"), out=desk.out, **options), expected)
    desk.plays()
    same(sim.sweep(desk.scenario("aim"), out=desk.out, **options), expected)
    assert not desk.plays()


def test_a_cell_too_big_to_solve_is_not_tried_again(desk):
    desk.trap("overflow", 2)
    first = sim.sweep(desk.scenario("toss"), out=desk.out)
    desk.trap("raise", 2)
    same(sim.sweep(desk.scenario("toss"), out=desk.out), first)


@pytest.mark.parametrize("tables_done", [1, 2, 3])
def test_shared_exact_tables_resume_to_the_last_digit(desk, monkeypatch, tables_done):
    monkeypatch.setattr(solving, "_CASES_PER_TABLE", 7)
    repeated = {"twice": {"cases": {"once": {}, "again": {}}}, **GRID}
    expected, keep, kept = sim.sweep(SHOT, repeated), Store.keep_solved, []

    def keep_then_stop(store, solved):
        kept.append(keep(store, solved))
        if len(kept) == tables_done:
            raise KeyboardInterrupt

    monkeypatch.setattr(Store, "keep_solved", keep_then_stop)
    with pytest.raises(KeyboardInterrupt):
        sim.sweep(SHOT, repeated, out=desk.out)
    same(sim.sweep(SHOT, repeated, out=desk.out), expected)
    assert len(kept) == 8  # two shapes of 24 cells, in tables of 7


def test_a_widened_shared_table_is_the_same_as_a_fresh_one(desk):
    for attacks in ([3], [3, 4], [3, 4, 6]):
        table = sim.sweep(SHOT, GRID | {"attacker.weapons.0.attacks": attacks}, out=desk.out)
    same(table, sim.sweep(SHOT, GRID))


def test_a_failed_cell_is_the_only_one_played_again(desk):
    expected = sim.sweep(desk.scenario("race"), trials=1000)
    desk.trap("raise", 2)
    with pytest.warns(RuntimeWarning):
        sim.sweep(desk.scenario("race"), trials=1000, out=desk.out)
    desk.release()
    desk.plays()
    same(sim.sweep(desk.scenario("race"), trials=1000, out=desk.out), expected)
    assert desk.trials_played() == 1000


def test_another_seed_or_method_reuses_nothing(desk):
    sim.sweep(desk.scenario("toss"), out=desk.out)
    for seed in (1, 2):
        sim.sweep(desk.scenario("toss"), method="monte_carlo", seed=seed, out=desk.out)
        assert desk.trials_played() == 40_000


@pytest.mark.parametrize("version", ["sim.__version__", "numpy.__version__"])
def test_another_release_reuses_nothing(desk, monkeypatch, version):
    sim.sweep(desk.scenario("toss"), out=desk.out)
    monkeypatch.setattr(keys, "build", keys.build.__wrapped__)
    monkeypatch.setattr(version, "99.0")
    sim.sweep(desk.scenario("toss"), out=desk.out)
    assert len(desk.plays()) == 8


def test_a_changed_roster_is_never_stale(desk):
    roster = desk.folder / "roster.yaml"
    scenario = SHOT | {"roster": [str(roster)], "defender": {"unit": "Guard"}}
    for save in (3, 5):
        roster.write_text(f"units: [{{name: Guard, wounds: 8, save: {save}}}]")
        table = sim.sweep(scenario, {"situation.cover": [False]}, out=desk.out)
        typed = sim.run(sim.load(SHOT).set({"defender.save": save}))
        assert table.damage[0] == typed.metrics["damage"].value


def test_a_changed_plug_in_is_never_stale(desk):
    before = sim.sweep(desk.scenario("toss"), out=desk.out)
    desk.plugin.write_text(desk.plugin.read_text().replace("BONUS = 0", "BONUS = 1"))
    sim.load_plugin(desk.plugin)
    after = sim.sweep(desk.scenario("toss"), out=desk.out)
    assert list(after.hits) == pytest.approx(list(before.hits + 1 / 6))


@pytest.mark.parametrize(
    "reading", ["int(Path({file!r}).read_text()[-1])", "__import__('house_rules').BONUS"]
)
def test_a_file_that_a_plug_in_reads_is_never_stale(desk, monkeypatch, reading):
    file = desk.folder / "elsewhere" / "house_rules.py"
    file.parent.mkdir()
    file.touch()
    monkeypatch.syspath_prepend(file.parent)
    source = desk.plugin.read_text()
    desk.plugin.write_text(source.replace("BONUS = 0", f"BONUS = {reading.format(file=str(file))}"))
    for bonus, plays in [(0, 4), (0, 0), (1, 4)]:
        file.write_text(f"BONUS = {bonus}")
        monkeypatch.setattr(provenance, "_record", provenance._Record())  # as in a new process
        sim.load_plugin(desk.plugin)
        sys.modules.pop("house_rules", None)
        table = sim.sweep(desk.scenario("toss"), out=desk.out)
        assert (table.hits[0], len(desk.plays())) == (pytest.approx((1 + bonus) / 6), plays)


def test_a_rule_from_a_notebook_never_reuses_results(desk):
    cell = {"__name__": "__main__", "Toss": type(find_game("toy").modes[0])}
    exec("class Mine(Toss):\n    def play(self, t, setup): super().play(t, setup)", cell)
    sim.register(Game("toy", Unit, [cell["Mine"]()]))
    for _ in range(2):
        sim.sweep(desk.scenario("toss"), out=desk.out)
        assert len(desk.plays()) == 4


def test_a_key_sees_what_a_dump_leaves_out(desk):
    class Rules(Model):
        hidden: int = Field(1, exclude=True, repr=False)

    case = sim.load(desk.scenario("toss")).case
    variants = [Rules(hidden=1), Rules(hidden=1), Rules(hidden=2), Rules()]
    cases = [case._replace(matchup=case.matchup._replace(rules=rules)) for rules in variants]
    first, again, *others = (keys.keys_of([case], "") for case in cases)
    assert first == again
    assert first not in others


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 2", "format 2 needs a newer skirmish-sim"),
        ("PRAGMA application_id = 7", "not a store of results"),
        ("DROP TABLE sampled", "damaged"),
        ("UPDATE sampled SET tally = '[]'", "damaged"),
        ("UPDATE sampled SET stop = stop - 1", "does not add up"),
        (None, "damaged"),
    ],
)
def test_a_store_that_cannot_be_trusted_is_refused_and_left_alone(desk, statement, message):
    sim.sweep(desk.scenario("race"), trials=10, out=desk.out)
    file = desk.out / "store.sqlite"
    execute(desk, statement) if statement else file.write_text("My notes on this sweep.\n" * 99)
    before = file.read_bytes()
    with pytest.raises(sim.ScenarioError, match=f"store.sqlite: .*{message}"):
        sim.sweep(desk.scenario("race"), trials=10, out=desk.out)
    assert file.read_bytes() == before
