"""Rows that sum up other rows, and patients who only look as if they did."""

import numpy as np
import pandas as pd
import pytest

from radiomics_core.files.typed import read_frame
from tests.reading.helpers import load, noted, text_file, workbook

LABELS = ["Totaal", "Итого", "合計", "Yhteensä", "Σ", "Alle Patienten", "gem. (n=40)", None]


def patients(rng, features=None):
    count, features = int(rng.integers(12, 150)), features or int(rng.choice([2, 8, 60]))
    table = pd.DataFrame(
        {
            "id": [f"K{number:03}" for number in range(count)],
            "age": rng.integers(30, 90, count).astype(float),
            "sex": rng.choice(["f", "m"], count),
            "outcome": np.resize([0.0, 1.0], count),
        }
    )
    measured = rng.lognormal(rng.uniform(0, 6, features), 0.5, (count, features)) - 2
    measured[rng.random(measured.shape) < 0.02] = np.nan
    return pd.concat([table, pd.DataFrame(measured).add_prefix("f")], axis=1)


def summary(table, statistic, label):
    return pd.DataFrame([{"id": label, **table.select_dtypes("number").agg(statistic)}])


def saved(table, rng):
    form = rng.choice(["point", "comma", "excel", "frame"])
    if form == "excel":
        return workbook(Data=[list(table), *table.astype(object).where(table.notna(), None).values.tolist()])
    if form == "frame":
        return table.reset_index(drop=True)
    options = {"sep": ";", "decimal": ","} if form == "comma" else {}
    return text_file(
        table.to_csv(index=False, float_format=rng.choice(["%.2f", "%.6g", "%.12g"]).item(), **options)
    )


@pytest.mark.parametrize("seed", range(40))
def test_a_total_or_mean_anywhere_is_no_patient(seed):
    rng = np.random.default_rng(seed)
    table = patients(rng)
    place = rng.choice([0, len(table) // 2, len(table)])
    row = summary(table, rng.choice(["sum", "mean"]).item(), LABELS[seed % len(LABELS)])
    cohort = load(saved(pd.concat([table[:place], row, table[place:]])[table.columns], rng))
    assert (list(cohort.ids), cohort.exclusions) == (list(table["id"]), ())
    assert noted(cohort, "sums up other rows")


@pytest.mark.parametrize("seed", range(12))
def test_a_block_of_statistics_goes_whatever_names_the_patients(seed):
    rng = np.random.default_rng(seed)
    table = patients(rng, 8)
    if seed % 3 == 1:
        table["id"] = ["".join(rng.choice(list("aeioulmnrst"), 9)) for _ in table.index]
    statistics = {"Aantal": "count", "Moyenne": "mean", "Écart": "std", "Mediaan": "median", "Máx": "max"}
    whole = pd.concat([table, *(summary(table, how, label) for label, how in statistics.items())])
    assert len(load(saved(whole.drop(columns="id") if seed % 3 == 2 else whole, rng))) == len(table)


@pytest.mark.parametrize("statistic", ["sum", "mean"])
@pytest.mark.parametrize("above", [False, True])
def test_subtotals_go(statistic, above):
    rng = np.random.default_rng(1)
    table, parts = patients(rng, 8), []
    for name, group in table.groupby(table.index % 3):
        pair = [group, summary(group, statistic, f"Zentrum {'ABC'[name]}")]
        parts += reversed(pair) if above else pair
    whole = pd.concat([*parts, summary(table, statistic, "Alle")])[table.columns]
    assert sorted(load(saved(whole, rng)).ids) == list(table["id"])


def test_a_total_goes_that_is_stale_numbered_or_grouped_in_thousands():
    table = patients(np.random.default_rng(3), 8)
    stale = pd.concat([table[1:], summary(table, "sum", "Totale")])
    assert len(load(text_file(stale.to_csv(index=False)))) == len(table) - 1
    numbered = pd.concat([table, summary(table, "sum", "K999")])
    assert len(load(text_file(numbered.to_csv(index=False)))) == len(table)
    grouped = pd.concat([table, summary(table, "sum", "Totale")]).to_csv(
        float_format="{:,.2f}".format, index=False
    )
    assert len(load(text_file(grouped))) == len(table)


@pytest.mark.parametrize("seed", range(24))
def test_average_extreme_and_imputed_patients_stay(seed):
    rng = np.random.default_rng(seed)
    table = patients(rng)
    features = table.filter(regex=r"f\d").columns
    mean = table[features].mean()
    last = [mean * rng.normal(1, 0.01, len(mean)), mean, mean * 50, table[features].max()][seed % 4]
    table.loc[len(table)] = {"id": f"K{len(table):03}", "age": 60, "sex": "f", "outcome": 1, **last}
    for form in (table, table[["id", *features]], table.drop(columns="id")):
        assert len(load(saved(form, rng))) == len(table)


@pytest.mark.parametrize("seed", range(10))
def test_small_tables_of_small_whole_numbers_keep_every_row(seed):
    rng = np.random.default_rng(seed)
    for _ in range(10):
        table = pd.DataFrame(rng.integers(0, 3, (rng.integers(3, 12), rng.integers(1, 6)))).add_prefix("q")
        table.insert(0, "id", [*(f"K{number}" for number in table.index[1:]), "Smith"])
        assert len(load(table)) == len(table)


@pytest.mark.parametrize("seed", range(5))
def test_patients_with_blank_cells_among_yes_and_no_columns_stay(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.random((300, 12)) < 0.3).astype(float).add_prefix("q")
    table.insert(0, "age", np.where(rng.random(300) < 0.2, np.nan, rng.integers(30, 90, 300)))
    assert len(load(table)) == 300


def test_sparse_tables_keep_every_row():
    rng = np.random.default_rng(0)
    for _ in range(300):
        count, width = rng.integers(4, 30), rng.integers(2, 8)
        cells = rng.integers(0, rng.choice([2, 5, 90], width), (count, width)).astype(float)
        table = pd.DataFrame(np.where(rng.random(cells.shape) < rng.random(width), np.nan, cells))
        table.insert(0, "id", [f"K{row}" if rng.random() < 0.8 else "Lee" for row in range(count)])
        assert len(read_frame("table", table)) == len(read_frame("table", table.drop(columns="id"))) == count
