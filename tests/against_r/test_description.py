import pytest

from radiomics_core import api
from radiomics_core.scans.robustness import compare_readings
from tests.against_r.files import SECOND_READING, answers, assert_same, load

R = answers("description")


@pytest.fixture(scope="module")
def baseline():
    result = api.baseline(load(clinical=("age", "sex", "stage", "mutation")))
    return {row.name: row for row in result.characteristics}


def test_mann_whitney_chi_square_and_fisher(baseline):
    assert_same({name: row.p_value for name, row in baseline.items()}, R["p_values"])


def test_quartiles_and_counts(baseline):
    quartiles = [f"{median:.3g} [{low:.3g}, {high:.3g}]" for low, median, high in R["volume_quartiles"]]
    assert list(baseline["volume"].rows[0][1:]) == quartiles
    counts = {level: [int(cell.split()[0]) for cell in cells] for level, *cells in baseline["stage"].rows}
    assert counts == R["stage_counts"]


def test_icc():
    assert_same(compare_readings(load(), SECOND_READING).icc, R["icc"])
