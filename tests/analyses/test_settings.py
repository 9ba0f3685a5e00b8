"""Each model and selector owns its settings, and users know them by their plain names."""

import inspect
import json
import pickle

import pytest

from radiomics_core import api
from radiomics_core.analyses.settings import ClearanceSettings, CompareSettings, SelectSettings
from radiomics_core.base.errors import InputError
from radiomics_core.base.settings import Settings, setting
from radiomics_core.catalogue import ANALYSES, analysis_of
from radiomics_core.models.lasso import Lasso
from radiomics_core.models.settings import Penalising
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.selection.settings import Cloning, Screening
from tests.made_up import QUICK, make_cohort, quick_result
from tests.write_api_stub import STUB, stub_text


def test_a_plain_name_reaches_every_group_that_has_that_setting():
    recipe = Recipe(one_se=True, max_correlation=0.5)
    assert recipe.of_model("lasso") == Penalising(one_se=True)
    assert recipe.of_selector("screen") == Screening(max_correlation=0.5)
    assert recipe.of_selector("csa") == Cloning(max_correlation=0.5)
    assert dict(recipe.of_model("logistic")) == {}
    assert recipe != Recipe(max_correlation=0.5)


def test_groups_survive_storage_under_their_plain_names():
    settings = CompareSettings(one_se=True, population=7, splits=3)
    stored = settings.model_dump_json()
    assert json.loads(stored)["population"] == 7
    assert CompareSettings.model_validate_json(stored) == pickle.loads(pickle.dumps(settings)) == settings


def test_a_groups_bad_value_and_an_unknown_name_are_refused():
    with pytest.raises(InputError, match="population must be between 2 and 2000, not 1"):
        Recipe(population=1)
    with pytest.raises(InputError, match="no setting called populace"):
        Recipe(populace=10)


def test_a_setting_never_passes_into_another_of_the_same_name():
    passed = ClearanceSettings(shuffles=500, seed=3).part(SelectSettings)
    assert (passed.shuffles, passed.seed) == (SelectSettings().shuffles, 3)


def test_two_owners_cannot_use_one_name_in_one_analysis():
    class Boosting(Settings):
        population: int = setting(1, "Trees", "")

    class Both(Settings):
        includes = (Cloning, Boosting)

    with pytest.raises(TypeError, match="both have a setting population"):
        Both(population=3)


@pytest.mark.parametrize("selector", ["csa", "forward", "screen"])
def test_every_fit_in_a_search_has_the_models_own_settings(selector, monkeypatch):
    seen, fit = [], Lasso.fit
    monkeypatch.setattr(Lasso, "fit", lambda self, *data: seen.append(self.settings) or fit(self, *data))
    own = {"one_se": True, "lasso_correlation": 0.5}
    search = {"population": 2, "generations": 1, "search_folds": 2, "search_only": True}
    api.select(make_cohort(60, 2), selector=selector, model="lasso", predictors="radiomic", **search, **own)
    assert len(seen) > 2
    assert set(seen) == {Penalising(**own)}


@pytest.mark.parametrize("name", QUICK)
def test_a_result_leads_back_to_its_declaration(name):
    result = quick_result(name, make_cohort())
    assert analysis_of(result) is ANALYSES[name]
    assert type(result) is ANALYSES[name].code.result


def test_api_functions_show_their_settings():
    assert inspect.signature(api.compare).parameters["one_se"].default is False
    assert "one_se: Take the strongest penalty" in api.compare.__doc__
    assert "outcome" in inspect.signature(api.load).parameters
    assert STUB.read_text() == stub_text(), "Run: python -m tests.write_api_stub"
