"""Files whose decimal marks a spreadsheet has eaten."""

import numpy as np
import pandas as pd
import pytest

from radiomics_core.base.errors import InputError
from tests.reading.helpers import load, text_file, workbook


def measurements(rng, spread=1.0):
    count, width = rng.integers(30, 300), rng.integers(3, 150)
    centres = np.resize([0, -3, 3], width) + rng.normal(0, 0.2, width)
    table = pd.DataFrame(rng.lognormal(centres, spread, (count, width))).add_prefix("m")
    return table.rename(index="K{}".format).rename_axis("id")


def through_excel(table, decimals, form, damaged=None):
    """As saved by an Excel that takes the file's decimal mark for a separator of thousands."""
    mark = "," if form == "commas" else "."

    def cell(value, row):
        text = f"{value:.{decimals}f}".replace(".", mark)
        if abs(value) < 1 or row >= (damaged or len(table)):
            return text
        whole = int(text.replace(mark, ""))
        return whole if form in ("excel", "plain") else f"{whole:,}".replace(",", mark)

    rows = [["id", *table]]
    rows += [[name, *(cell(v, row) for v in own)] for row, (name, *own) in enumerate(table.itertuples())]
    return (
        workbook(Data=rows) if form == "excel" else text_file("\n".join(";".join(map(str, r)) for r in rows))
    )


@pytest.mark.parametrize("decimals", [4, 6, 9, 14])
@pytest.mark.parametrize("form", ["points", "commas", "plain", "excel"])
def test_lost_decimal_points_are_refused(form, decimals):
    with pytest.raises(InputError, match=r"lost their decimal point.*Excel"):
        load(through_excel(measurements(np.random.default_rng(decimals)), decimals, form))


def test_damage_to_some_rows_or_to_whole_columns_is_refused():
    table = measurements(np.random.default_rng(0))
    with pytest.raises(InputError, match="lost their decimal point"):
        load(through_excel(table, 9, "excel", damaged=len(table) // 4))
    apart = measurements(np.random.default_rng(0), 0.1).iloc[:, [1, 2, 5]].add_prefix("original_glcm_")
    with pytest.raises(InputError, match="lost their decimal point"):
        load(through_excel(apart, 9, "points"))


@pytest.mark.parametrize("form", ["%.3f", "%.4f", "%.3g", "%.4g", "%.5g", "%.6g", "%.2E", None])
@pytest.mark.parametrize("spread", [0.2, 2, 8])
def test_honest_numbers_of_any_range_are_read(form, spread):
    table = measurements(np.random.default_rng(0), spread)
    table["flat"] = np.resize([1e6, 0.00123, 0.04561, 0.00789], len(table))
    table["original_firstorder_Energy"] = np.arange(len(table)) * 1234567 + 10**9
    cohort = load(text_file(table.to_csv(float_format=form)))
    np.testing.assert_allclose(cohort.table[table.columns], table, rtol=0.01, atol=0.001)
