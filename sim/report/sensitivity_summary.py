"""`sensitivity` in words and tables."""

from collections.abc import Sequence

from sim.balance.sensitivities import Effect, Sensitivities
from sim.balance.steps import ACTION, ADDED, KEYWORD, STAT, UNIT
from sim.report.numbers import (
    change_heading,
    change_with_interval,
    is_rate,
    with_interval,
    words,
)
from sim.report.summary import Summary, Table
from sim.study.intervals import ALPHA

GROUPS = {
    "Stats and keywords": (STAT, KEYWORD),
    "Removing one unit": (UNIT,),
    "Forbidding one action": (ACTION,),
}


def owner(effect: Effect, done: Sensitivities) -> str:
    """Whose stat it is, with the side where that is not plain."""
    unit = effect.step.unit
    both = any(other.side != "attacker" for other in done.effects)
    return (
        f"{unit} ({effect.side})" if both and unit not in ("", effect.side) else unit or effect.side
    )


def sensitivity_summary(done: Sensitivities) -> Summary:
    metric = done.metric
    shown = list(dict.fromkeys((metric, "score" if is_rate(metric) else "win_rate")))
    notes = [
        f"As written, the attacker's {words(metric)} is {with_interval(metric, done.base[metric])}."
    ]
    notes += [_backfire(effect, done) for effect in done.effects if effect.backfires]
    if not any(effect.backfires for effect in done.effects):
        notes.append("No upgrade clearly makes its unit worse.")
    idle = [
        effect
        for effect in done.effects
        if effect.step.kind in (STAT, KEYWORD)
        and not any(effect.difference[m].value for m in shown)
    ]
    active = [effect for effect in done.effects if effect not in idle]
    if idle:
        notes.append(f"{len(idle)} of the {len(done.effects)} steps make no difference here.")
    headings = ["unit", "what", "step", *map(change_heading, shown)]

    def rows(effects: Sequence[Effect]) -> list[list[str]]:
        return [
            [
                owner(effect, done),
                effect.step.feature,
                effect.step.change,
                *(change_with_interval(m, effect.difference[m].estimate()) for m in shown),
            ]
            for effect in effects
        ]

    tables = [
        Table(title, headings, rows([e for e in active if e.step.kind in kinds]), left=3)
        for title, kinds in GROUPS.items()
    ]
    tables.append(Table("Steps that make no difference", headings, rows(idle), 3, brief=False))
    return Summary(_finding(done), notes, tables)


def _finding(done: Sensitivities) -> str:
    """Adding a drawback can cripple any unit, which says nothing about this one."""
    stats = [
        effect
        for effect in done.effects
        if effect.step.kind in (STAT, KEYWORD)
        and (effect.step.change != ADDED or effect.step.upgrade)
    ]
    clear = [e for e in stats if e.difference[done.metric].sign(ALPHA / len(done.effects))]
    if not clear:
        return f"No single stat or keyword moves the attacker's {words(done.metric)}" + (
            " by more than noise." if done.basis.trials else "."
        )
    return f"The step that matters most is {_told(clear[0], done)}."


def _told(effect: Effect, done: Sensitivities) -> str:
    metric, step = done.metric, effect.step
    size = change_with_interval(metric, effect.difference[metric].estimate())
    return (
        f"{step.feature} {step.change} for {owner(effect, done)}, which moves the attacker's "
        f"{words(metric)} by {size}{' percentage points' * is_rate(metric)}"
    )


def _backfire(effect: Effect, done: Sensitivities) -> str:
    if effect.step.kind == ACTION:
        return f"The policy uses an action badly, since forbidding it helps: {_told(effect, done)}."
    return f"An upgrade makes its unit worse: {_told(effect, done)}."
