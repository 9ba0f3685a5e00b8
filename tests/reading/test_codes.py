"""Numbers that stand for 'missing'."""

import numpy as np
import pandas as pd
import pytest

from tests.reading.helpers import column, load, noted, values

DRAWS = {
    "years": lambda rng, count: rng.integers(25, 90, count),
    "kilograms": lambda rng, count: rng.normal(75, 12, count).round(1),
    "count": lambda rng, count: rng.poisson(3, count),
    "marker": lambda rng, count: rng.lognormal(1, 0.7, count).round(2),
    "grade": lambda rng, count: rng.integers(1, 4, count),
    "flag": lambda rng, count: rng.integers(0, 2, count),
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("kind", "codes"),
    [
        ("years", [999]), ("years", [998, 999]), ("years", [-1]), ("years", [-99, 888]), ("kilograms", [999.9]),
        ("kilograms", [9999]), ("count", [99]), ("count", [-9, -8]), ("marker", [-1]), ("marker", [-999]),
        ("grade", [9]), ("flag", [9]), ("flag", [77, 99]),
    ],
)  # fmt: skip
def test_codes_are_missing(kind, codes, seed):
    rng = np.random.default_rng(seed)
    real = DRAWS[kind](rng, rng.integers(30, 400)).tolist()
    coded = codes * max(3, int(len(real) * rng.uniform(0.05, 0.4)))
    cohort = load(column("Wert", real + coded))
    assert values(cohort, "Wert") == real + [None] * len(coded)
    assert noted(cohort, f"'{codes[0]}'", f"Wert ({len(coded)})", "--not-missing")


def test_one_code_far_away_is_missing_and_can_be_overruled():
    ages = [*range(40, 90), 99]
    file = column("vek", [*ages, 999])
    assert values(load(file), "vek") == [*ages, None]
    assert values(load(file, not_missing=("vek:999",)), "vek") == [*ages, 999]


def test_a_pile_of_999_among_larger_values_is_missing():
    real = np.random.default_rng(0).choice(range(100, 3000, 2), 200).tolist()
    assert values(load(column("LDH", real + [999] * 15)), "LDH") == real + [None] * 15


def test_a_failed_extraction_is_missing_in_every_feature():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(30, 8)) * [1, 1, 1, 5, 5, 5, 2000, 1e5]).add_prefix(
        "original_glcm_F"
    )
    table.loc[7] = -999
    pd.testing.assert_frame_equal(load(table).table[table.columns], table.mask(table == -999))


@pytest.mark.parametrize(
    ("name", "real"),
    [
        ("age", [*range(40, 92), 97, 98, 99, 99, 99]),
        ("saturation", [92, 93, 94, 95, 96, 96, 97, 97, 97, 98, 98, 98, 99, 99]),
        ("change", [-1, 0, 1, 2] * 9),
        ("delay", [-1, -1, -1, *range(40)]),
        ("lesions", [1] * 30 + [2] * 10 + [3] * 4 + [9]),
        ("gleason", [6, 7, 8, 9] * 9),
        ("platelets", [*range(150, 700, 10), 999]),
        ("original_shape_VoxelVolume", [*range(100, 3000, 100), *[999] * 6]),
        ("original_firstorder_Maximum", [*range(100, 400, 10), 999]),
        ("original_firstorder_Minimum", [*range(-990, -200, 20), -997, -998, -999, -999, -999]),
        ("original_glcm_Contrast", [*np.linspace(1, 3, 30).round(3), 999]),
    ],
)
def test_real_values_stay(name, real):
    assert values(load(column(name, real)), name) == real


def test_a_code_in_one_column_says_nothing_of_another():
    table = pd.DataFrame({"age": [*range(50, 80), 999, 999], "f": [*range(0, 3000, 100), 999, 5]})
    cohort = load(table)
    assert (values(cohort, "age")[-2:], values(cohort, "f")[-2:]) == ([None, None], [999, 5])


@pytest.mark.parametrize("seed", range(5))
def test_random_measurements_stay(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(20, 200))
    draws = rng.lognormal(rng.uniform(0, 7, 300), rng.uniform(0.1, 1, 300), (count, 300)).round()
    table = pd.DataFrame(draws * rng.choice([1, -1], 300)).add_prefix("m")
    pd.testing.assert_frame_equal(load(table).table[table.columns], table)


def test_codes_of_scanners_and_categories_are_levels():
    codes = ["1", "2", "3", "99"] * 9
    assert values(load(column("scanner", codes)), "scanner") == codes
    assert (
        values(load(column("site of tumour", codes), categorical=("site of tumour",)), "site of tumour")
        == codes
    )
