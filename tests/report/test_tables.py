import pandas as pd
import pytest
from openpyxl import load_workbook

import sim
from sim.report.tables import save_table


@pytest.fixture
def table():
    columns = {"=axis": ["=1+1", "3/4"], "mixed": [1, "none"], "cover": [True, False]}
    table = pd.DataFrame(columns | {"score": [0.25, float("nan")], "trials": [0, 100]})
    table.attrs = {"warnings": ["=Not modelled"]}
    return table


def test_a_workbook_keeps_numbers_as_numbers_and_text_as_text(table, tmp_path):
    save_table(table, tmp_path / "results.xlsx")
    book = load_workbook(tmp_path / "results.xlsx")
    assert list(book["Results"].values)[1:] == [
        ("=1+1", 1, True, 0.25, 0),
        ("3/4", "none", False, None, 100),
    ]
    assert book["Warnings"]["A2"].value == "=Not modelled"
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)


def test_parquet_keeps_the_table_and_its_warnings(table, tmp_path):
    save_table(table, tmp_path / "results.parquet")
    back = pd.read_parquet(tmp_path / "results.parquet")
    assert list(back.pop("mixed")) == ["1", "none"]
    pd.testing.assert_frame_equal(back, table.drop(columns="mixed"))
    assert back.attrs == {**table.attrs, "format": 1}


def test_csv_guards_text_that_would_run_as_a_formula(table, tmp_path):
    save_table(table, tmp_path / "results.csv")
    lines = (tmp_path / "results.csv").read_text().splitlines()
    assert [line.split(",")[0] for line in lines] == ["'=axis", "'=1+1", "3/4"]


def test_an_unknown_format_is_refused(table, tmp_path):
    with pytest.raises(sim.ScenarioError, match="Did you mean 'xlsx'"):
        save_table(table, tmp_path / "results.xls")
