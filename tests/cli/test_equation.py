import subprocess

import numpy as np

from radiomics_core import api
from tests.browser.dashboard import LAUNCHER
from tests.made_up import make_cohort
from tests.validation import by_hand


def test_the_command_prints_the_short_equation_and_writes_the_whole(tmp_path):
    cohort, file, out = make_cohort(features=30), tmp_path / "model.json", tmp_path / "equation.csv"
    model = api.fit(cohort, outer_folds=2).model
    api.save_model(model, file)
    printed = subprocess.check_output([*LAUNCHER, "equation", file, "--out", out], text=True)
    rows = by_hand.read(out.read_bytes())
    rebuilt = [by_hand.risk(rows, patient, patient["scanner"]) for patient in cohort.table.to_dict("records")]
    np.testing.assert_allclose(rebuilt, api.predict(model, cohort).risks, atol=1e-7)
    assert f"{by_hand.example(rows)[2]:.1%}" in printed
    assert "only the 10 largest terms" in printed
