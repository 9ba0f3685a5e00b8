"""How often a patient's lesions are recognised, and how often a centre's patients are taken for them."""

import numpy as np

from radiomics_core.reading.patients import recognise
from tests.reading.lesion_tables import grouped_table

TABLES = 50
ALIKE = (0, 0.1, 0.2, 0.5)
LESIONS = {
    "50 patients x 3": [3] * 50,
    "25 patients x 2": [2] * 25,
    "100 patients, 10 with a second": [1] * 90 + [2] * 10,
    "20 patients x 15": [15] * 20,
}
CENTRES = {"5 centres x 40": [40] * 5, "25 centres x 8": [8] * 25, "40 centres x 4": [4] * 40}


def percent_grouped(sizes: list[int], alike: float, facts: str | None) -> int:
    grouped = []
    for seed in range(TABLES):
        table, _ = grouped_table(seed, sizes, alike=alike, facts=facts)
        table = table.astype(dict.fromkeys(table.select_dtypes("int"), float))
        grouped.append(recognise(table, "id", None, []) is not None)
    return round(100 * np.mean(grouped))


if __name__ == "__main__":
    print(f"Per cent of {TABLES} tables that are grouped, at correlations of {ALIKE} within a group:")
    for layouts, whose in ((LESIONS, "group"), (CENTRES, "row")):
        for name, sizes in layouts.items():
            bare, known = ([percent_grouped(sizes, r, facts) for r in ALIKE] for facts in (None, whose))
            print(f"{name}: features alone {bare}; with age, sex and outcome {known}")
