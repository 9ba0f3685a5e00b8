"""Writes inputs/: a synthetic cohort, a second reading of it, and the product's random draws on it.

python -m tests.against_r.make_inputs && Rscript tests/against_r/make_answers.R
"""

import json

import numpy as np
import pandas as pd

from tests.against_r.draws import draws_on
from tests.against_r.files import COHORT, DRAWS, FEATURES, SECOND_READING

# Set, scanner, patients, and the scanner's share in the log-odds. Development never sees scanner D.
GROUPS = [
    ("development", "A", 90, -0.9),
    ("development", "B", 50, -0.1),
    ("development", "C", 30, 0.3),
    ("external", "A", 30, -0.4),
    ("external", "B", 25, 0.2),
    ("external", "D", 45, 0.5),
]


def make_cohort(rng):
    """Draw a new column last, so that the others keep their values."""
    groups = pd.DataFrame(GROUPS, columns=["set", "scanner", "patients", "log_odds"])
    rows = groups.loc[rng.permutation(groups.index.repeat(groups.patients))].reset_index(drop=True)
    count = len(rows)
    age, sex = rng.normal(64, 9, count).round(), rng.choice(["female", "male"], count)
    stage, log_volume = rng.choice(3, count, p=[0.4, 0.35, 0.25]), rng.normal(3, 0.7, count)
    signal = rng.normal(size=count)
    log_odds = rows.log_odds + 1.3 * signal + 0.04 * (age - 64) + 0.6 * (stage - 1) + 0.5 * (log_volume - 3)

    def with_gaps(values, share):
        return pd.Series(values).mask(rng.random(count) < share)

    table = pd.DataFrame(
        {
            "id": [f"synthetic-{number:03}" for number in range(count)],
            "set": rows.set,
            "scanner": rows.scanner,
            "event": (log_odds + rng.logistic(size=count) > 0).astype(int),
            "age": with_gaps(age, 0.12),
            "sex": sex,
            "stage": with_gaps(np.array(["I", "II", "III"])[stage], 0.12),
            "mutation": np.where(rng.random(count) < 0.05, "present", "absent"),
            "volume": np.exp(log_volume).round(),
        }
    )
    values = rng.normal(size=(count, len(FEATURES)))
    values[:, :8] += np.outer(signal, [1.2, -0.9, 0.8, 0.7, -0.6, 0.5, 0.4, 0.3])
    values[:, 8] = values[:, 0] + 0.3 * values[:, 8]  # too like f01 for the LASSO
    values[:, 9] = values[:, 1] + 0.9 * values[:, 9]  # too like f02 for the screen alone
    values[:, 10:14] += (0.05 * (age - 64) + 0.6 * (sex == "male"))[:, None]
    scanner = pd.factorize(rows.scanner, sort=True)[0]
    shift, stretch = rng.normal(0, 0.4, (2, 4, len(FEATURES)))[:, scanner]
    values = values * np.exp(stretch / 2) + shift
    values[:, 3] = np.exp(values[:, 3] / 2)
    values[:, 4] = (2 * values[:, 4]).round()
    table[FEATURES] = ((values + 5) * 10.0 ** (np.arange(len(FEATURES)) % 3)).round(2)
    table["gappy"] = with_gaps((np.exp(signal + rng.normal(size=count)) + scanner).round(1), 0.1)
    # One for each reason to set a feature aside.
    table["flat"] = rng.normal(100, 4, count).round(1)
    table["mostly_zero"] = rng.normal(size=count).clip(0).round(1)
    table["sparse"] = with_gaps(rng.normal(size=count).round(1), 0.35)
    return table


def read_again(table, rng):
    """A reader who measures high, with more noise on each feature than on the one before."""
    first = table.set_index("id")[["f01", "f02", "f05", "gappy"]]
    errors = rng.normal(0.3, [0.1, 0.4, 0.8, 1.5], first.shape) * first.std().to_numpy()
    return (first + errors).round(2).sample(60, random_state=rng)


if __name__ == "__main__":
    cohort = make_cohort(np.random.default_rng(1))
    cohort.to_csv(COHORT, index=False, float_format="%g")
    read_again(cohort, np.random.default_rng(2)).to_csv(SECOND_READING)
    DRAWS.write_text(json.dumps(draws_on(cohort), separators=(",", ":")) + "\n")
