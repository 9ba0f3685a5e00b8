"""What quick analyses keep between calls is never stale, and never outlives its cohort."""

import gc
import weakref

import pytest

from radiomics_core.analyses.kept import kept_with_cohort
from tests.made_up import make_cohort, quick_result, with_columns

KEEPING = ["harmonise", "clearance", "screen"]


@pytest.mark.parametrize("name", KEEPING)
def test_an_edited_table_gives_the_edited_result(name):
    cohort = make_cohort()
    before = quick_result(name, cohort).model_dump_json()
    expected = quick_result(name, with_columns(cohort, f00=cohort.table.f05)).model_dump_json()
    quick_result(name, cohort)
    cohort.table.loc[:, "f00"] = cohort.table.f05
    assert quick_result(name, cohort).model_dump_json() == expected != before


@pytest.mark.parametrize("name", KEEPING)
def test_no_analysis_keeps_a_deleted_cohort(name):
    cohort = make_cohort()
    quick_result(name, cohort)
    alive = weakref.ref(cohort)
    del cohort
    gc.collect()
    assert alive() is None


def test_a_value_is_made_once_and_goes_with_its_cohort():
    table_of = kept_with_cohort(lambda cohort: cohort.table)
    cohort = make_cohort()
    kept = weakref.ref(table_of(cohort))
    assert table_of(make_cohort()) is kept()
    del cohort
    gc.collect()
    assert kept() is None
