"""Time to read a cohort from CSV, beside a bare pandas.read_csv, and how it grows with the data."""

import io
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from radiomics_core.cohort.spec import SourceFile
from radiomics_core.reading.load import load_cohort

FORMS = {
    "tidy": {},
    "NA in every column": {"na_rep": "NA"},
    "semicolons, decimal commas": {"sep": ";", "decimal": ","},
}


def cohort_table(rows: int, columns: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    values = rng.lognormal(size=(rows, columns))
    values[rng.random(values.shape) < 0.01] = np.nan
    patients = {
        "patient_id": [f"P{number:05}" for number in range(rows)],
        "scanner": rng.choice(list("ABC"), rows),
        "outcome": rng.integers(2, size=rows),
    }
    features = pd.DataFrame(values).add_prefix("original_glcm_Feature")
    return pd.concat([pd.DataFrame(patients), features], axis=1)


def seconds(work: Callable[[], object], repeats: int) -> float:
    """The best of several runs, in processor time."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def measure(rows: int, columns: int, form: str, repeats: int) -> None:
    content = cohort_table(rows, columns).to_csv(index=False, float_format="%.10g", **FORMS[form]).encode()
    dialect = {name: value for name, value in FORMS[form].items() if name != "na_rep"}
    bare = seconds(lambda: pd.read_csv(io.BytesIO(content), **dialect), repeats)
    ours = seconds(lambda: load_cohort([SourceFile("cohort.csv", content)]), repeats)
    print(
        f"{rows:,} x {columns:,}, {form}: {ours:.2f} s; read_csv {bare:.2f} s; allowed {3 * bare + 0.5:.2f} s"
    )


if __name__ == "__main__":
    for name in FORMS:
        measure(1_000, 1_000, name, repeats=3)
    print("Ten times the data (the allowance is stated only for 1,000 x 1,000):")
    measure(10_000, 1_000, "tidy", repeats=1)
    measure(1_000, 10_000, "tidy", repeats=1)
