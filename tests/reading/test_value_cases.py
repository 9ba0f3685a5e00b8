"""Untidy tables beside their right readings, and real ones in which nothing may be reinterpreted."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from radiomics_core.base.errors import InputError
from tests.reading.helpers import load, noted


@pytest.fixture
def tables(shared):
    return shared / "cases" / "tables"


def test_codes(tables):
    ages = pd.read_csv(tables / "age_999.csv", na_values={"age": [999]})["age"]
    np.testing.assert_array_equal(load(tables / "age_999.csv").table["age"], ages)
    written, layout = pyreadstat.read_sav(str(tables / "labelled_codes.sav"))
    read = load(tables / "labelled_codes.sav").table
    for name in ("age", "psa", "nodes"):
        coded = written[name].isin(layout.variable_value_labels[name])
        np.testing.assert_array_equal(read[name], written[name].mask(coded))


def test_merged_scanner(tables):
    scanners = pd.read_excel(tables / "merged_scanner.xlsx", engine="openpyxl")["scanner"].ffill()
    assert list(load(tables / "merged_scanner.xlsx").scanners) == list(scanners)


def test_totals(tables):
    assert list(load(tables / "totals_row.csv").ids) == list(
        pd.read_csv(tables / "totals_row.csv").patient_id[:-1]
    )


def test_percentages(tables):
    cells = pd.read_excel(tables / "mixed_percentages.xlsx", engine="openpyxl")["ki67"]
    fractions = [float(cell.strip(" %")) / 100 if isinstance(cell, str) else cell for cell in cells]
    assert list(load(tables / "mixed_percentages.xlsx").table["ki67"]) == fractions


def test_below_detection(tables):
    cohort = load(tables / "below_detection.csv")
    measured = pd.to_numeric(pd.read_csv(tables / "below_detection.csv")["psa"], errors="coerce")
    assert list(cohort.table["psa"]) == list(measured.fillna(0.005))
    assert "psa" in cohort.roles.clinical and noted(cohort, "half that limit")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("html_saved_as.xls", "web page"),
        ("lost_decimal_points.csv", "lost their decimal point"),
        ("lost_decimal_points.xlsx", "lost their decimal point"),
    ],
)
def test_refusals(tables, name, cause):
    with pytest.raises(InputError, match=cause):
        load(tables / name)


def test_cerr_diagnostics(tables):
    cohort = load(tables / "pycerr.csv")
    names = tuple(cohort.table)
    assert (cohort.roles.ignored, cohort.roles.radiomic) == (names[1:4], names[4:])


def test_real_tables_keep_every_number(shared):
    paths = [*(shared / "data").glob("*/*.csv.gz"), *(shared / "data").glob("cohorts/*.csv")]
    paths += [*(shared / "data" / "raw").glob("*.csv"), shared / "data" / "raw" / "Sandy-CT-parameters.xlsx"]
    assert len(paths) > 15
    for path in paths:
        written = (
            pd.read_excel(path, engine="openpyxl")
            if path.suffix == ".xlsx"
            else pd.read_csv(path, index_col=False)
        )
        read = load(path).table.select_dtypes(float)
        names = written.select_dtypes("number").columns.intersection(read.columns)
        finite = written[names].replace([np.inf, -np.inf], np.nan)
        np.testing.assert_allclose(read[names], finite, rtol=1e-9, err_msg=path.name)
