"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, time, timedelta
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.packaging.custom import StringProperty
from openpyxl.styles import Font
from openpyxl.utils import range_boundaries

from sim.engine.errors import ScenarioError
from sim.files.archives import opened_zip, unpacked
from sim.files.limits import MAX_SHEET_CELLS
from sim.files.sheets.grids import Cell, DateCell, Sheet, Unreadable, column_letters, tidy
from sim.files.versions import FORMAT, FORMAT_MARK, why_unreadable
from sim.files.writing import replacing
from sim.files.xml_reader import check_element_count, parse_xml

_LONGEST_TEXT = 32_767  # Excel's own limit
_WIDEST_COLUMN = 40
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-F])_")


def read_workbook(data: bytes, path: Path) -> list[Sheet]:
    """Every sheet, with each merged cell's value in all of the cells that it covers."""
    parts = _checked_parts(data, path)
    _check_format(parts, path)
    try:
        with warnings.catch_warnings(action="ignore"):  # about features that openpyxl drops
            book = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
            budget = _Budget(path)
            return [
                Sheet(
                    path,
                    _rows(sheet, parts[sheet._worksheet_path], budget),  # type: ignore[attr-defined]
                    sheet.title if len(book.worksheets) > 1 else "",
                    hidden=sheet.sheet_state != "visible",
                )
                for sheet in book.worksheets
            ]
    except ScenarioError:
        raise
    except Exception as error:  # openpyxl has no one error for a damaged file
        cause = f"is damaged, or is not an xlsx workbook: {error}"
        raise ScenarioError(cause, file=str(path)) from None


def write_workbook(sheets: Mapping[str, Sequence[Sequence[Any]]], path: Path) -> None:
    """Each sheet's first row is its header. Text is stored as text, so `3/4` stays `3/4`."""
    if any(len(str(v)) > _LONGEST_TEXT for rows in sheets.values() for row in rows for v in row):
        cause = f"a cell would pass Excel's limit of {_LONGEST_TEXT:,} characters; use .csv"
        raise ScenarioError(cause, file=str(path))
    with replacing(path) as temporary, temporary.open("wb") as file:
        book = Workbook(write_only=True)
        version = StringProperty(name=FORMAT_MARK, value=str(FORMAT))
        book.custom_doc_props.append(version)  # type: ignore[attr-defined]
        for name, rows in sheets.items():
            _add_sheet(book.create_sheet(name), rows)
        book.save(file)


def _add_sheet(sheet: Any, rows: Sequence[Sequence[Any]]) -> None:
    sheet.freeze_panes = "A2"
    for index, values in enumerate(zip(*rows[:200], strict=True)):
        column = sheet.column_dimensions[column_letters(index)]
        column.width = min(max(len(str(value)) for value in values) + 2, _WIDEST_COLUMN)
        if all(isinstance(value, str) for value in values):
            column.number_format = "@"  # for the rows that a designer adds later
    header = [_text_cell(sheet, str(heading)) for heading in rows[0]]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    for row in rows[1:]:
        sheet.append([_text_cell(sheet, v) if isinstance(v, str) else v for v in row])


def _text_cell(sheet: Any, text: str) -> Any:
    cell = WriteOnlyCell(sheet, _NOT_XML.sub(lambda c: f"_x{ord(c[0]):04X}_", text) or None)
    cell.data_type, cell.number_format = "s" if text else "n", "@"
    return cell


def _checked_parts(data: bytes, path: Path) -> dict[str, Element]:
    """Parse each XML part under our own limits, before openpyxl sees any."""
    with opened_zip(data, path) as archive:
        parts = {name: unpacked(archive, name) for name in archive.namelist()}
    xml = {
        name: part
        for name, part in parts.items()
        if not name.endswith(".vml") and part[:64].strip(b"\0\xef\xbb\xbf\xff\xfe \r\n")[:1] == b"<"
        if "/media/" not in name
    }
    check_element_count(xml.values(), path)
    return {name: parse_xml(part, path) for name, part in xml.items()}


def _check_format(parts: Mapping[str, Element], path: Path) -> None:
    for mark in parts.get("docProps/custom.xml", ()):
        if mark.get("name") == FORMAT_MARK and (cause := why_unreadable("".join(mark.itertext()))):
            raise ScenarioError(cause, file=str(path))


class _Budget:
    def __init__(self, path: Path) -> None:
        self._path, self._left = path, MAX_SHEET_CELLS

    def spend(self, cells: int) -> None:
        self._left -= cells
        if self._left < 0:
            cause = f"more than the limit of {MAX_SHEET_CELLS:,} cells"
            raise ScenarioError(cause, file=str(self._path))


def _rows(sheet: Any, xml: Element, budget: _Budget) -> list[list[Cell]]:
    sheet.reset_dimensions()  # some programs record the wrong size
    budget.spend(max((int(float(row.get("r", 0))) for row in xml.iter("row")), default=0))
    rows: list[list[Cell]] = []
    for row in sheet.iter_rows():
        budget.spend(len(row))
        rows.append(["" if cell.value is None else _value(cell) for cell in row])
    for cell in xml.iter("c"):
        if cell.find("f") is not None and not cell.findtext("v") and cell.get("t") != "str":
            left, top, _, _ = _corners(cell.attrib["r"])
            rows[top][left] = Unreadable(
                "this formula has no saved result. Open the workbook and save it again"
            )
    _fill_merged(rows, (merged.attrib["ref"] for merged in xml.iter("mergeCell")), budget)
    return rows


def _value(cell: Any) -> Cell:
    value = cell.value
    if cell.data_type == "e":
        return Unreadable(f"holds the spreadsheet error {value}")
    if isinstance(value, date):
        return DateCell(value, cell.number_format or "")
    if isinstance(value, time | timedelta):
        return Unreadable(f"became a time ({value}). Format the cell as text and type it again")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return value if isinstance(value, int) else float(f"{value:.15g}")  # as Excel shows it
    return tidy(_ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), str(value)))


def _fill_merged(rows: list[list[Cell]], ranges: Iterable[str], budget: _Budget) -> None:
    for left, top, right, bottom in map(_corners, ranges):
        if top >= len(rows) or left >= len(rows[top]):
            continue
        value = rows[top][left]
        if sum(cell != "" for cell in rows[top]) == 1:  # a title or a note, across the table
            right = left
        budget.spend((right - left + 1) * (bottom - top + 1))
        for row in rows[top : bottom + 1]:
            row.extend([""] * (right + 1 - len(row)))
            row[left : right + 1] = [value] * (right - left + 1)


def _corners(reference: str) -> list[int]:
    return [int(edge or 1) - 1 for edge in range_boundaries(reference)]
