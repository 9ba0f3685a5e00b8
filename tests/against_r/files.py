"""The inputs that R and the product share, and R's answers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from radiomics_core import api

HERE = Path(__file__).parent
COHORT = HERE / "inputs" / "synthetic_cohort.csv"
SECOND_READING = HERE / "inputs" / "synthetic_second_reading.csv"
DRAWS = HERE / "inputs" / "draws.json"

FEATURES = [f"f{number:02}" for number in range(1, 31)]
AWKWARD_FEATURES = ["gappy", "flat", "mostly_zero", "sparse"]
REFERENCE_LEVELS = {"sex": "female", "stage": "I"}


def patients(which):
    return pd.read_csv(COHORT).query("set == @which").reset_index(drop=True)


def load(table=None, radiomic=(*FEATURES, *AWKWARD_FEATURES), clinical=("age", "sex", "stage"), **roles):
    """By default the development patients. Every role is given, so that no proposal can change an answer."""
    table = patients("development") if table is None else table
    return api.load(
        table[["id", "scanner", "event", "volume", *clinical, *radiomic, *roles.get("external", ())]],
        id="id",
        outcome="event",
        positive=("1",),
        scanner="scanner",
        volume="volume",
        clinical=tuple(clinical),
        radiomic=tuple(radiomic),
        reference={name: level for name, level in REFERENCE_LEVELS.items() if name in clinical},
        **roles,
    )


def answers(topic):
    return json.loads((HERE / "answers" / f"{topic}.json").read_text())


def assert_same(ours, theirs, rtol=1e-7, atol=1e-10):
    """Numbers or arrays of the same shape, or every entry that R's dictionary has. R's null is NaN."""
    if isinstance(theirs, dict):
        assert theirs
        for name, value in theirs.items():
            try:
                assert_same(ours[name], value, rtol, atol)
            except AssertionError as error:
                error.add_note(f"in {name}")
                raise
    else:
        ours, theirs = np.array(ours, float), np.array(theirs, float)
        assert not np.isnan(theirs).all()
        np.testing.assert_allclose(ours, theirs, rtol, atol, strict=True)
