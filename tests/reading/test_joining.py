import pytest

from radiomics_core.cohort.spec import Undecided
from radiomics_core.reading.ids import near_matches
from tests.reading.helpers import load, noted, values

LESIONS = "patient_id,lesion_id,volume,f,death\nA1,1,10.5,1.5,1\nA2,2,5.5,2.5,0\nA1,3,30.5,4.5,1\n"


def test_files_join_by_id_and_not_by_order_or_name():
    cohort = load("id,f\n007,0.5\n7,1.5\n8,2.5\n", "age,code\n70,7\n60,007\n50,9\n")
    assert (list(cohort.ids), values(cohort, "age")) == (["007", "7"], [60, 70])
    assert [(e.reason, e.ids) for e in cohort.exclusions] == [
        ("Not in 2.csv", ("8",)),
        ("Not in 1.csv", ("9",)),
    ]


def test_unmatched_patients_can_be_kept():
    cohort = load("id,f\nA1,0.5\nA2,1.5\n", "id,age\nA2,70\nA3,50\n", keep_unmatched=True)
    assert (list(cohort.ids), values(cohort, "age")) == (["A1", "A2", "A3"], [None, 70, 50])


def test_row_numbers_are_no_ids():
    with pytest.raises(Undecided, match="--file-id"):
        load(",f\n1,0.5\n2,1.5\n", ",age\n1,70\n2,60\n")


def test_near_matches_wait_to_be_accepted():
    files = "id,f\nP-001,0.5\nP-002,1.5\n", "id,age\np2,60\np1,70\n"
    with pytest.raises(Undecided, match=r"2 nearly match.*--accept-matches"):
        load(*files)
    assert values(load(*files, accept_matches=True), "age") == [70, 60]
    assert list(load(*files, match={"p2": "P-002"}).ids) == ["P-002"]


def test_near_matches_never_change_a_digit_or_pick_among_several():
    assert near_matches(["A-12", "B-3L", "B-3R", "7", "C5_CT"], ["A-13", "B-3", "X7", "Y7", "C5"]) == {
        "C5_CT": "C5"
    }


def test_files_with_the_same_columns_stack_or_sit_side_by_side():
    assert values(load("id,f\nA1,0.5\nA2,1.5\n", "id,f\nB1,2.5\n"), "f") == [0.5, 1.5, 2.5]
    two_scans = load("id,age,f\nA1,60,0.5\nA2,70,1.5\n", "id,age,f\nA2,70,3.5\nA1,60,2.5\n")
    assert list(two_scans.table) == ["id", "age", "f", "f (2.csv)"]
    assert values(two_scans, "f (2.csv)") == [2.5, 3.5]


def test_centres_that_both_count_from_one_are_not_mixed():
    files = "id,age,f\n1,60,0.5\n2,70,1.5\n", "id,age,f\n1,45,3.5\n2,81,2.5\n"
    with pytest.raises(Undecided, match="several rows"):
        load(*files)
    assert values(load(*files, repeated="separate"), "age") == [60, 70, 45, 81]


def test_several_rows_for_a_patient_need_a_choice():
    with pytest.raises(Undecided, match=r"several rows for 1 patient.*A1.*--repeated"):
        load(LESIONS)


@pytest.mark.parametrize(("how", "kept"), [("largest", 4.5), ("first", 1.5), ("mean", 3)])
def test_several_rows_become_one(how, kept):
    cohort = load(LESIONS, repeated=how)
    assert (list(cohort.ids), values(cohort, "f"), values(cohort, "death")) == (
        ["A1", "A2"],
        [kept, 2.5],
        ["1", "0"],
    )


def test_rows_that_disagree_on_the_outcome_are_pointed_out():
    assert noted(load(LESIONS + "A2,4,1.5,1.5,1\n", repeated="mean"), "disagree in death")


def test_exact_copies_and_rows_with_no_id_are_counted():
    cohort = load("id,f,g\nA1,0.5,1\nA1,0.5,1\n,1.5,2\nA2,2.5,3\n")
    assert list(cohort.ids) == ["A1", "A2"] and noted(cohort, "dropped 1 row")
    assert [len(exclusion.ids) for exclusion in cohort.exclusions] == [1]


@pytest.mark.parametrize("order", [1, -1])
def test_placeholders_give_way_and_lost_zeros_come_back(order):
    features = "id,Kimenet,Fok,f,g,h\n001,,,0.5,1,2\n020,,,1.5,3,4\n300,,,2.5,5,6\n"
    cohort = load(*[features, "id,Kimenet,Fok\n1,igen,2\n20,nem,3\n300,nem,1\n"][::order])
    assert sorted(cohort.table) == ["Fok", "Kimenet", "f", "g", "h", "id"]
    assert (list(cohort.ids), values(cohort, "Kimenet")) == (["001", "020", "300"], ["igen", "nem", "nem"])
    assert noted(cohort, "2 ids", "leading zeros")


def test_zeros_that_tell_two_patients_apart_are_kept():
    cohort = load("id,f\n07,0.5\n007,1.5\n08,2.5\n1.05,3.5\n", "id,age\n7,70\n8,60\n1.5,50\n")
    assert list(cohort.ids) == ["08"]


def test_the_same_sheet_with_its_blanks_filled_in_is_joined_and_not_stacked():
    cohort = load("id,death,f\n01,,0.5\n02,,1.5\n", "id,death,f\n2,yes,1.5\n1,no,0.5\n")
    assert (list(cohort.table), values(cohort, "death")) == (["id", "death", "f"], ["no", "yes"])


@pytest.mark.parametrize("order", [1, -1])
def test_the_shared_placeholders(shared, order):
    cohort = load(*sorted((shared / "cases" / "tables").glob("placeholders_*"))[::order])
    assert (len(cohort), cohort.roles.outcome.column) == (60, "Relapse")
    assert sorted(name for name in cohort.table if name.startswith(("Relapse", "Grade"))) == [
        "Grade",
        "Relapse",
    ]
    assert cohort.table[["Grade", "Relapse"]].notna().all(axis=None)


def test_a_file_added_later_is_no_scanner_unless_the_user_says_so():
    files = "id,f\nA1,0.5\nA2,1.5\n", "id,f\nB1,2.5\nB2,3.5\n"
    roles = load(*files).roles
    assert (roles.scanner, roles.unassigned) == (None, ())
    assert load(*files, scanner="Source file").roles.scanner == "Source file"
