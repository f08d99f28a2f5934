import tracemalloc
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

import sim
from sim.files import limits
from tests.files.samples import GUARD, RIFLE, refusal, shot, written

ENTITIES = '<!DOCTYPE c [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><catalogue>&b;</catalogue>'
SHEET = "xl/worksheets/sheet1.xml"


def zipped(members, compression=ZIP_DEFLATED):
    data = BytesIO()
    with ZipFile(data, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook_with(old, new):
    book, data = Workbook(), BytesIO()
    book.active.append(["name", "wounds"])
    book.active.append(["Guard", 8])
    book.save(data)
    with ZipFile(data) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert old.encode() in members[SHEET]
    return zipped(members | {SHEET: members[SHEET].replace(old.encode(), new.encode())})


def alias_bomb():
    levels = (f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12))
    return "\n".join(["l0: &l0 [x]", *levels])


def link_bomb():
    def entry(n):
        links = f'<entryLink targetId="e{n + 1}"/>' * 9
        kind = "upgrade" if n else "model"
        return f'<selectionEntry id="e{n}" type="{kind}"><x>{links}</x></selectionEntry>'

    return f"<catalogue><x>{''.join(map(entry, range(12)))}</x></catalogue>"


BOMBS = {
    "aliases.yaml": (alias_bomb, "once aliases are expanded"),
    "deep.yaml": (lambda: "[" * 100_000, "nest"),
    "deep.json": (lambda: "[" * 100_000, "nested too deeply"),
    "large.yaml": (lambda: "#" * (limits.MAX_SCENARIO_BYTES + 1), "larger than the limit"),
    "entities.cat": (lambda: ENTITIES, "entities"),
    "deep.cat": (lambda: "<a>" * 100_000, "levels deep"),
    "wide.cat": (lambda: "<a/>" * (limits.MAX_XML_ELEMENTS + 1), "XML elements"),
    "links.cat": (link_bomb, "its links lead to more"),
    "bomb.catz": (lambda: zipped({"a.cat": bytes(limits.MAX_ROSTER_BYTES + 1)}), "unpacks to"),
    "bzip.catz": (lambda: zipped({"a.cat": "<a/>"}, ZIP_BZIP2), "kind of compression"),
    "bomb.xlsx": (lambda: zipped({SHEET: bytes(limits.MAX_UNPACKED_BYTES + 1)}), "unpacks to"),
    "entities.xlsx": (lambda: workbook_with("<worksheet", "<!DOCTYPE w><worksheet"), "entities"),
    "far.xlsx": (lambda: workbook_with('<row r="2"', '<row r="999999999999"'), "cells"),
    "merged.xlsx": (
        lambda: workbook_with(
            "</sheetData>", '</sheetData><mergeCells><mergeCell ref="A2:XFD1048576"/></mergeCells>'
        ),
        "cells",
    ),
    "wide.csv": (lambda: "name,wounds" + "," * limits.MAX_SHEET_CELLS, "cells"),
    "tall.csv": (lambda: "name,wounds" + "\n" * (limits.MAX_CSV_LINES + 1), "lines"),
    "long.csv": (lambda: "name,wounds\n" + "".join(f"U{n},8\n" for n in range(6000)), "units"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_file_past_a_limit_is_refused_in_little_memory(tmp_path, name):
    content, says = BOMBS[name]
    path = written(tmp_path, name, content())
    tracemalloc.start()
    try:
        assert says in refusal(sim.roster, path, "killteam")
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("fields", "says"),
    [
        ({"sweep": {"seed": {"from": 0, "to": 10**15}}}, "limit of 200,000 cells"),
        (
            {"sweep": {path: {"from": 1, "to": 100} for path in "abcdefgh"}},
            "limit of 200,000 cells",
        ),
        ({"sweep": {"seed": range(10**15)}}, "200,000 values"),
        ({"attacker": GUARD | {"count": 10**9}}, "at most 200"),
        ({"attacker": {"weapons": [RIFLE | {"attacks": 10**6}]}}, "at most 50"),
        ({"attacker": {"units": [{}] * 5000}}, "at most 200 units"),
        ({"trials": 10**15}, "at most"),
    ],
)
def test_a_scenario_past_a_limit_is_refused(fields, says):
    assert says in refusal(sim.load, shot(**fields))


def test_a_dict_that_holds_itself_is_refused():
    scenario = shot()
    scenario["rules"] = scenario
    assert "levels" in refusal(sim.load, scenario)
