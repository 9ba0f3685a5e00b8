"""The head and neck cohort, developed on one centre and validated on the other, against R."""

import json

import pytest

from radiomics_core import api

PREDICTORS = {
    "clinical": ("age",),
    "radiomic": ("Sphericity.original", "Maximum3DDiameter.original"),
}


@pytest.fixture(scope="module")
def reference(shared):
    return json.loads((shared / "reference/values.json").read_text())["external"]


@pytest.fixture(scope="module")
def cohort(shared):
    file = shared / "data/cohorts/head_neck_opc_hn1_ct.csv"
    return api.load(file, outcome="death_3y", external={"split": "external"}, **PREDICTORS)


@pytest.mark.parametrize("origin", ["raw", "standardised", "typed in"])
def test_every_external_figure_equals_r(cohort, reference, origin):
    intercept, *terms = reference["coefficients"].items()
    if origin == "typed in":
        terms = [{"variable": name, "coefficient": value} for name, value in terms]
        model = api.formula("Published", intercept[1], terms, reference["youden_cutoff_from_development"])
    else:
        model = api.fit(
            cohort, selector="none", harmonisation="none" if origin == "raw" else "standardise"
        ).model
    age_only = api.fit(cohort, predictors="clinical").model
    ours = api.validate([model, age_only], cohort).summary()
    ours |= {
        "auc_delong_ci": ours["auc_interval"],
        "youden_cutoff_from_development": ours["cutoff"],
        "delong_p_against_age_only": ours["differences"][0]["p_value"],
        "net_benefit": {threshold: ours["net_benefit"][threshold] for threshold in reference["net_benefit"]},
    }
    for name in reference.keys() - {"coefficients"}:
        assert ours[name] == pytest.approx(reference[name], abs=1e-6), name


def test_fitted_coefficients_equal_r(cohort, reference):
    result = api.fit(cohort, selector="none", harmonisation="none")
    intercept = result.model.pipeline.classifier.linear_terms()[0]
    assert {"(Intercept)": intercept, **result.summary()["coefficients"]} == pytest.approx(
        reference["coefficients"]
    )
