"""Files that a released version wrote still open, and give the risks that they gave then."""

import json
import zipfile

import numpy as np
import pytest

from radiomics_core import api
from radiomics_core.pipeline.frozen.file import VERSION
from radiomics_core.reading.load import load_cohort
from radiomics_core.report.study import Plan
from radiomics_core.running.progress import Progress
from tests.validation.make_sample_models import SAMPLES


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_sample_files_open(version, tmp_path):
    with zipfile.ZipFile(SAMPLES / f"format-{version}.zip") as sample:
        sample.extractall(tmp_path)
    for index, expected in enumerate(json.loads((tmp_path / "risks.json").read_text())):
        model = api.load_model(tmp_path / f"model-{index}.json")
        risks = api.predict(model, api.load_for(model, tmp_path / "cohort.csv")).risks
        assert np.isfinite(risks).mean() > 0.5
        np.testing.assert_allclose(risks, expected, atol=1e-9)
    plan = Plan.from_text((tmp_path / "study.json").read_bytes(), "study.json")
    results = plan.run(load_cohort([tmp_path / "cohort.csv"], plan.cohort), Progress())
    assert results[-1].splits_done == 2
