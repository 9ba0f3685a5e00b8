import pandas as pd

from radiomics_core import api
from tests.against_r.draws import SCREEN_SPLITS
from tests.against_r.files import answers, assert_same, load, patients

R = answers("selection")


def select(cohort, selector, **settings):
    return api.select(cohort, selector=selector, model="logistic", search_only=True, **settings)


def test_filter():
    reasons = api.screen(load()).set_aside
    assert reasons.keys() == R["set_aside"].keys()
    assert all(reasons[name].startswith(start) for name, start in R["set_aside"].items())


def test_screen():
    ours = pd.DataFrame(api.screen(load(), screen_splits=SCREEN_SPLITS).summary()["features"])
    theirs = pd.DataFrame(R["screen"])
    assert_same(ours.median_auc, theirs.median_auc)
    pd.testing.assert_frame_equal(ours, theirs[ours.columns], rtol=1e-8)


def test_backward_elimination_turns_at_each_likelihood_ratio_p_value():
    """R's trials set a threshold a hundred-thousandth below each p-value, and as far above it."""
    cohort, trials = load(), R["backward"]
    assert len({tuple(trial["selected"]) for trial in trials}) > 10
    ours = [sorted(select(cohort, "backward", **trial["settings"]).selected) for trial in trials]
    assert ours == [trial["selected"] for trial in trials]


def test_median_splits():
    cohort = load(patients("development")[1:], ("f01", "f05", "f07", "f08"), clinical=())
    result = select(cohort, "backward", median_splits=True, p_enter=1, p_stay=1)
    assert_same({term.variable: term.coefficient for term in result.terms}, R["median_splits"], rtol=1e-6)


def test_forward_selection():
    result = select(load(radiomic=("f01", "f02", "f20")), "forward")
    assert sorted(result.selected) == R["forward"]["selected"]
    assert_same(result.trace.best, R["forward"]["best_aucs"])


def test_clonal_selection_finds_the_best_of_every_set():
    result = select(load(radiomic=("f01", "f02", "f20")), "csa", generations=5)
    assert_same(result.search_auc, R["best_of_every_set"])
