import csv
from datetime import date, time
from io import StringIO

import pytest
from openpyxl import Workbook, load_workbook

import sim
from tests.files.samples import refusal, written

CLEAN = """\
name,apl,move,save,wounds,points,weapon,type,attacks,hit,damage,rules
Señor,2,5.5,4+,8,10,Rifle,ranged,4,3+,3/4,"Range 8, Rending"
,,,,,,Knife,melee,3,4+,2/3,
Brute,3,6,3+,14,25,Maul,melee,4,3+,4/5,Brutal
"""
ROWS = list(csv.reader(StringIO(CLEAN)))


def weapon(*values):
    return dict(zip(("name", "type", "attacks", "hit", "damage", "rules"), values, strict=True))


UNITS = [
    {"name": "Señor", "apl": 2, "move": 5.5, "save": "4+", "wounds": 8, "points": 10}
    | {
        "weapons": [
            weapon("Rifle", "ranged", 4, "3+", "3/4", ['Range 8"', "Rending"]),
            weapon("Knife", "melee", 3, "4+", "2/3", []),
        ]
    },
    {"name": "Brute", "apl": 3, "move": 6, "save": "3+", "wounds": 14, "points": 25}
    | {"weapons": [weapon("Maul", "melee", 4, "3+", "4/5", ["Brutal"])]},
]


def as_text(rows, **dialect):
    page = StringIO()
    csv.writer(page, **dialect).writerows(rows)
    return page.getvalue()


def workbook(folder, change=lambda sheet: None, rows=ROWS):
    book = Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdecimal() else cell or None for cell in row])
    change(book.active)
    book.save(folder / "units.xlsx")
    return folder / "units.xlsx"


def typed(reference, value, number_format=None):
    def change(sheet):
        sheet[reference] = value
        sheet[reference].number_format = number_format or sheet[reference].number_format

    return change


MESSY = {
    "clean": CLEAN,
    "semicolons and decimal commas": as_text(ROWS, delimiter=";").replace("5.5", "5,5"),
    "a line that names the separator": "sep=|\n" + as_text(ROWS, delimiter="|"),
    "tabs in UTF-16": as_text(ROWS, delimiter="\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "a byte-order mark and quotes": as_text(ROWS, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "decomposed accents": CLEAN.replace("ñ", "n\u0303"),
    "a title and empty rows": "My army, v2\n\n,,,\n" + CLEAN.replace("\nBrute", "\n,,\n \nBrute"),
    "capitals": as_text([[c.upper() for c in ROWS[0]], *ROWS[1:]]).replace("melee", "MELEE"),
    "remarks in headings": CLEAN.replace("move", "Move (inches)").replace("name", "Unit"),
    "stray spaces": as_text([[f" {c}\xa0" for c in row] for row in ROWS]).replace(',"', ', "'),
    "marks added and dropped": CLEAN.replace("+", "")
    .replace("5.5", '5.5"')
    .replace(",6,", ",6 in,"),
    "columns reversed": as_text(row[::-1] for row in ROWS),
    "the unit on every row": CLEAN.replace(",,,,,,K", "señor,2,5.5,4,8,10,K"),
    "sorted by weapon": as_text([*ROWS[:2], ROWS[3], ["Señor", *ROWS[2][1:]]]),
    "a second table": as_text([*ROWS[:3], [], ROWS[0][::-1], ROWS[3][::-1]]),
    "rules parted by semicolons": CLEAN.replace("8, R", "8; R").replace("2/3,", "2/3,-"),
}


@pytest.mark.parametrize("kind", MESSY)
def test_a_csv_file_as_people_save_it_reads_like_a_clean_one(tmp_path, kind):
    listing = sim.roster(written(tmp_path, "UNITS.CSV", MESSY[kind]), "killteam")
    assert (listing.units, listing.warnings) == (UNITS, [])


def test_extra_columns_and_notes_are_warnings(tmp_path):
    rows = [[*ROWS[0], "Notes", "Cuont"], ["Infantry"], *([*row, "ok", "2"] for row in ROWS[1:])]
    rows.append(["Total", "", "", "", "22", "35"])
    listing = sim.roster(written(tmp_path, "units.csv", as_text(rows)), "killteam")
    assert listing.units == UNITS
    assert listing.warnings == [
        "units.csv: the column 'Notes' is ignored.",
        "units.csv: the column 'Cuont' is ignored. Did you mean 'count'?",
        "units.csv, line 2: 'Infantry' is taken for a note, not a unit.",
        "units.csv, line 6: 'Total' is taken for a note, not a unit.",
    ]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "is empty"),
        (as_text(ROWS[:1]), "a header but no units"),
        (as_text(row[1:] for row in ROWS), "no `name` column"),
        (CLEAN.replace("points", "Wounds"), "cell F1: wounds: column E holds this field already"),
        (CLEAN.replace('"', ""), "cell M2: 'Rending' lies beyond the last column"),
        (CLEAN.replace('Rending"', "Rending"), "line 2: a cell in quotes is not closed"),
        (CLEAN.replace("Brute", ""), "cell E4: wounds: 14 differs from 8"),
        (CLEAN.replace("Brute", "Señor"), "give it a title of its own"),
        (CLEAN.replace("Señor", ""), "line 2: name: a unit's first row needs its name"),
        (CLEAN.replace(",25,", ',"1,250",'), "may mark thousands or decimals"),
        (as_text(ROWS, delimiter=";").replace("25", "1.250"), "may mark thousands or decimals"),
        (CLEAN.replace("3/4", "04-Mar"), "cell K2: damage: this became a date"),
        (CLEAN.replace("3/4", "3/4/2026"), "may have been 3/4 or 4/3"),
        (CLEAN.replace("3/4", "46085"), "this became a date"),
        (b"\xd0\xcf\x11\xe0....", "Save it as plain .xlsx or .csv"),
    ],
)
def test_an_ambiguous_file_is_refused_with_its_cause(tmp_path, text, says):
    assert says in refusal(sim.roster, written(tmp_path, "units.csv", text), "killteam")


def test_every_bad_cell_is_reported_once(tmp_path):
    text = CLEAN.replace("3/4", "4-Mar").replace(",14,", ",many,").replace("melee,3", "mele,3")
    lines = refusal(sim.roster, written(tmp_path, "units.csv", text), "killteam").splitlines()
    assert sorted(line.split(", ")[2][:7] for line in lines) == ["cell E4", "cell H3", "cell K2"]


def test_a_workbook_with_a_title_merged_cells_and_other_sheets_reads_clean(tmp_path):
    def change(sheet):
        sheet["A1"] = "My army"
        sheet.merge_cells("A1:L1")
        for column in "ABCDEF":
            sheet.merge_cells(f"{column}3:{column}4")
        sheet["H5"] = None
        sheet.merge_cells("H4:H5")
        sheet.parent.create_sheet("Read me", 0).append(["Name", "Notes"])

    listing = sim.roster(workbook(tmp_path, change, [[], *ROWS]), "killteam")
    assert (listing.units, listing.warnings) == (UNITS, [])


def test_units_come_from_every_visible_sheet(tmp_path):
    def change(sheet):
        for name, state in (("v2", "visible"), ("old", "hidden")):
            other = sheet.parent.create_sheet(name)
            other.sheet_state = state
            other.append(ROWS[0])
            other.append(ROWS[3])

    listing = sim.roster(workbook(tmp_path, change), "killteam")
    titles = [(unit["name"], unit.get("title")) for unit in listing.units]
    assert titles == [("Señor", None), ("Brute", "Sheet"), ("Brute", "v2")]
    assert listing.warnings == ["units.xlsx: the hidden sheet 'old' is ignored."]


@pytest.mark.parametrize(
    ("day", "number_format", "damage"),
    [
        (date(2026, 3, 4), "m/d", "3/4"),
        (date(2026, 4, 3), "d/m", "3/4"),
        (date(2026, 3, 3), "d-mmm", "3/3"),
        (date(2000, 4, 1), "mmm-yy", "4/0"),
    ],
)
def test_damage_is_recovered_from_a_date_when_that_is_certain(tmp_path, day, number_format, damage):
    path = workbook(tmp_path, typed("K2", day, number_format))
    assert sim.roster(path, "killteam").units[0]["weapons"][0]["damage"] == damage


@pytest.mark.parametrize("day", [date(2026, 1, 3), date(2026, 3, 1)])
def test_a_range_is_recovered_because_only_one_order_is_valid(tmp_path, day):
    rows = [["name", "weapon", "range", "dice"], ["Line", "Rifle", "", "1 white"]]
    path = workbook(tmp_path, typed("C2", day, "d-mmm"), rows)
    assert sim.roster(path, "legion").units[0]["weapons"][0]["range"] == "1-3"


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (typed("K2", date(2026, 3, 4), "d-mmm"), "cell K2: damage: this became a date"),
        (typed("E2", date(2026, 3, 4)), "cell E2: wounds: this became a date"),
        (typed("K2", time(3, 4)), "cell K2: damage: became a time"),
        (typed("F2", "=E2*2"), "cell F2: points: this formula has no saved result"),
        (typed("F2", "#REF!"), "cell F2: points: holds the spreadsheet error #REF!"),
    ],
)
def test_a_cell_that_lost_its_value_is_named(tmp_path, change, says):
    assert says in refusal(sim.roster, workbook(tmp_path, change), "killteam")


def test_a_workbook_that_we_write_keeps_text_as_text(tmp_path):
    source = written(tmp_path, "units.csv", CLEAN.replace("Brute", "=1+1"))
    sim.roster(source, "killteam", out=tmp_path / "out.xlsx")
    cells = {
        cell.value: cell for row in load_workbook(tmp_path / "out.xlsx").active for cell in row
    }
    for text in ("3/4", "4+", "=1+1"):
        assert (cells[text].data_type, cells[text].number_format) == ("s", "@")
    assert cells[14].data_type == "n"
    sim.roster(source, "killteam", out=tmp_path / "out.csv")
    assert "\n'=1+1," in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_the_file_being_read_is_never_overwritten(tmp_path):
    path = written(tmp_path, "units.csv", CLEAN)
    assert "is the file being read" in refusal(sim.roster, path, "killteam", out=path)
    assert path.read_text(encoding="utf-8") == CLEAN


def test_legion_columns_take_a_prefix_and_dice_may_have_a_column_for_each_colour(tmp_path):
    text = (
        "name,minis,keywords,weapon,weapon minis,range,dice red,dice.white,Weapon_Keywords\n"
        'Line,5,"Immune: Pierce, Precise 1",Repeater,1,1-4,2,1,Impact 1\n'
    )
    (unit,) = sim.roster(written(tmp_path, "units.csv", text), "legion").units
    assert (unit["minis"], unit["keywords"]) == (5, ["Immune: Pierce", "Precise 1"])
    expected = {"minis": 1, "range": "1-4", "dice": {"red": 2, "white": 1}}
    assert unit["weapons"] == [{"name": "Repeater", **expected, "keywords": ["Impact 1"]}]
