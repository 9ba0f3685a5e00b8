"""Time and peak memory of every default analysis on two large cohorts, through the command line."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import COMMAND, SIX_CENTRES, duration, print_table, timed

ANALYSES = ["harmonise", "clearance", "screen", "select --generations 2", "lasso", "compare"]


def write_large_cohort(path: Path, patients: int = 2500, features: int = 1000) -> None:
    """Forty families of correlated features on five scanners; three families carry signal."""
    rng = np.random.default_rng(0)
    families, scanner = rng.normal(size=(patients, 40)), rng.integers(0, 5, patients)
    values = families[:, np.arange(features) % 40] + rng.normal(size=(patients, features)) * rng.uniform(
        0.1, 1, features
    )
    values = np.exp(0.3 * (values + rng.normal(0, 0.5, (5, features))[scanner]))
    pd.DataFrame(values.round(6)).add_prefix("feature_").assign(
        patient_id=[f"SYNTHETIC-{number}" for number in range(patients)],
        scanner=[f"Scanner {code}" for code in scanner],
        age=rng.normal(65, 9, patients).round(),
        sex=rng.choice(["female", "male"], patients),
        recurrence=(families[:, :3] @ [0.8, -0.5, 0.3] + rng.logistic(size=patients) > 0.7) * 1,
    ).to_csv(path, index=False)


def cost(arguments: list[str]) -> str:
    process = subprocess.Popen(
        [COMMAND, *arguments, "--json"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    seconds, (_, status, usage) = timed(lambda: os.wait4(process.pid, 0))
    return "FAILED" if status else f"{duration(seconds)}, {usage.ru_maxrss / 1024:.0f} MB"


def rows(large: Path) -> Iterator[list[str]]:
    for analysis in ANALYSES:
        yield [f"`{analysis}`", *(cost([*analysis.split(), str(file)]) for file in (SIX_CENTRES, large))]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_large_cohort(Path(folder, "large.csv"))
        print_table(
            ["Command", "Six centres, 976 x 1,004", "Generated, 2,500 x 1,000"],
            rows(Path(folder, "large.csv")),
        )
