import numpy as np
import pytest

from radiomics_core import api
from tests.against_r.draws import BOOTSTRAPS
from tests.against_r.files import answers, assert_same, load, patients

R = answers("lasso")
# The solver stops when its gradient is within 1e-4 of lambda.
SOLVED = {"rtol": 1e-4, "atol": 1e-4}


def fitted(shape, **settings):
    """Scanner C alone has more columns than patients, which shortens glmnet's path."""
    table = patients("development")
    cohort = load(table.query("scanner == 'C'") if shape == "wide" else table)
    return api.lasso(cohort, bootstraps=0, **settings)


@pytest.mark.parametrize("shape", ["tall", "wide"])
def test_path_and_cross_validated_deviance_equal_glmnet(shape):
    model, theirs = fitted(shape).models[0], R[shape]
    steps = len(model.lambdas)
    assert steps > np.argmin(theirs["deviance"]) + 10
    assert_same(model.lambdas, theirs["lambdas"][:steps])
    assert_same(model.non_zero, theirs["non_zero"][:steps])
    assert_same(model.deviance, theirs["deviance"][:steps], **SOLVED)
    assert_same(model.deviance_se, theirs["deviance_se"][:steps], **SOLVED)
    for column, path in theirs["every_fifth_step"].items():
        ours = model.path.get(column, np.zeros(steps))[::5]
        assert_same(ours, path[: len(ours)], **SOLVED)


@pytest.mark.parametrize("shape", ["tall", "wide"])
@pytest.mark.parametrize("rule", ["min", "one_se"])
def test_chosen_lambda_and_coefficients_equal_glmnet(shape, rule):
    ours, theirs = fitted(shape, one_se=rule == "one_se").summary(), R[shape][rule]
    assert_same(ours["lambda"], theirs["lambda"])
    assert ours["coefficients"] == pytest.approx(dict(theirs["coefficients"]), rel=1e-4, abs=1e-4)
    assert_same(ours, {name: theirs[name] for name in ("intercept", "apparent_auc")}, **SOLVED)


def test_bootstrap():
    result = api.lasso(load(), bootstraps=BOOTSTRAPS, as_published=True)
    assert_same(result.summary(), R["bootstrap"])
    assert_same(result.models[0].out_of_bag()[1:], R["out_of_bag_spread"])
