"""A stored cohort keeps its roles and its data, whatever its files would give today."""

from dataclasses import replace

from radiomics_core.base.errors import InputError
from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.reading.load import load_cohort
from radiomics_core.reading.stored import reopened
from tests.made_up import with_roles
from tests.reading.helpers import text_file

FILES = [
    text_file(
        "id,outcome,age,TTR,glcm_a,glcm_b\n"
        + "".join(
            f"P{n},{(1, 0, 0, 9)[n % 4]},{50 + n * 7 % 31},{n * 5 % 17}.5,{n % 7}.25,{n % 5}.75\n"
            for n in range(24)
        )
    )
]


def read(spec):
    try:
        return load_cohort(FILES, spec)
    except InputError as problem:
        return problem


def test_a_cohort_that_reads_the_same_is_left_alone():
    found = reopened(read(CohortSpec()), CohortSpec(), read)
    assert (found.spec, found.differences) == (CohortSpec(), [])


def test_roles_and_levels_are_kept_and_pointed_out():
    stored = read(CohortSpec(role={"TTR": "radiomic"}, negative=("0", "9")))
    found = reopened(stored, CohortSpec(), read)
    assert found.differences == [
        "Counted as no event, and would now be left out: 9.",
        "Is radiomic, and would now be unassigned: TTR.",
    ]
    assert read(found.spec).digest == stored.digest
    assert read(found.spec.replace(ignore="glcm_a*")).roles.radiomic == ("TTR", "glcm_b")


def test_other_data_is_never_taken_unasked():
    stored = read(CohortSpec())
    other_value = replace(stored, table=stored.table.assign(age=stored.table["age"].replace(50, 999)))
    other_rows = replace(stored, table=stored.table.iloc[:-1])
    lost_column = with_roles(replace(stored, table=stored.table.assign(gone=1.5)), ignored=("gone",))
    for cohort, cause in ((other_value, ": age."), (other_rows, "23 rows"), (lost_column, ": gone.")):
        found = reopened(cohort, CohortSpec(), read)
        assert found.spec is None and cause in found.differences[0]
