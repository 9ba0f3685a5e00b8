"""The demo cohorts' true signal is found, with its signs."""

import numpy as np

from radiomics_core import api
from radiomics_core.reading.demo import CLINICAL_SIGNAL, RADIOMIC_SIGNAL


def signs(lasso):
    return {term.variable: np.sign(term.coefficient) for term in lasso.models[0].terms}


def test_radiomic_demo():
    cohort = api.radiomic_demo()
    assert api.clearance(cohort).cleared
    assert RADIOMIC_SIGNAL.keys() <= set(api.screen(cohort).selected)
    assert RADIOMIC_SIGNAL.items() <= signs(api.lasso(cohort, bootstraps=0)).items()
    assert api.compare(cohort, models="naive-bayes", splits=30).radiomics_gain.low > 0


def test_clinical_demo():
    cohort = api.clinical_demo()
    assert CLINICAL_SIGNAL.items() <= signs(api.lasso(cohort, bootstraps=0)).items()
    for model in "svm-rbf", "logistic":
        result = api.select(cohort, model=model, generations=30, chance_band="never")
        assert CLINICAL_SIGNAL.keys() <= set(result.selected)
        assert result.held_out.held_out().value > 0.7
