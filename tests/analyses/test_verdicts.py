"""A verdict names what it rests on, and is provisional while a column is undecided."""

import numpy as np
import pytest

from radiomics_core import api
from radiomics_core.catalogue import view_of
from radiomics_core.models import MODELS
from radiomics_core.views.blocks import Verdict
from tests.made_up import make_cohort, quick_result, with_columns, with_roles


def verdict_of(result):
    return next(block for block in view_of(result).blocks if isinstance(block, Verdict))


def with_a_stray_feature():
    cohort = make_cohort(160, effect=0)
    stray = 3.0 * (cohort.table.event == "yes") + np.random.default_rng(5).normal(size=160)
    return with_roles(with_columns(cohort, OSmonths=stray), radiomic=(*cohort.roles.radiomic, "OSmonths"))


@pytest.mark.parametrize("model", MODELS.labels)
def test_every_model_names_a_stray_variable_first(model):
    assert api.fit(with_a_stray_feature(), model=model, outer_folds=2).leading[0] == "OSmonths"


def test_a_comparison_names_what_it_compared_and_a_stray_variable_first():
    result = api.compare(with_a_stray_feature(), splits=4)
    text = verdict_of(result).text
    assert "Clinical variables: age, stage. Volume: volume. Radiomic features: 13." in text
    assert "It rests most on OSmonths" in text
    assert result.summary()["leading_variables"][0] == "OSmonths"


@pytest.mark.parametrize("name", ["clearance", "select", "lasso", "fit", "outcomes"])
def test_every_other_verdict_names_it_too(name):
    assert "It rests most on OSmonths" in verdict_of(quick_result(name, with_a_stray_feature())).text


def test_a_validation_names_it_too():
    cohort = with_a_stray_feature()
    blocks = view_of(api.validate(api.fit(cohort, outer_folds=2).model, cohort)).blocks
    assert any("It rests most on OSmonths" in getattr(block, "text", "") for block in blocks)


def test_features_are_named_even_where_the_baseline_carries_more():
    cohort = make_cohort(400, effect=0.7)
    cohort = with_columns(cohort, age=cohort.table.age + 25 * (cohort.table.event == "yes"))
    result = api.compare(cohort, models="rad-score", splits=4)
    assert (result.leading, set(result.leading_features)) == (["age"], {"f00", "f01"})
    assert "It rests most on age. Of the features, most on f0" in verdict_of(result).text


def test_an_undecided_column_makes_the_verdict_provisional():
    cohort = make_cohort(200)
    settled = api.compare(cohort, models="logistic", splits=20)
    assert verdict_of(settled).tone == "good"
    assert settled.summary()["radiomics_gain"]["provisional"] is False

    result = api.compare(
        with_roles(cohort, clinical=(), unassigned=("age", "stage")), models="logistic", splits=20
    )
    first, _, rest = verdict_of(result).text.partition(". ")
    assert verdict_of(result).tone == "caution"
    assert "provisional" in first and first.endswith("age, stage")
    assert "Radiomics adds to volume" in rest
    assert result.summary()["radiomics_gain"]["provisional"] is True
