import pytest

from radiomics_core.cohort.spec import Undecided
from tests.reading.helpers import column, load, noted, values, workbook


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("[1.5]", 1.5), ("array([2.5e3])", 2500), ("np.float64(-3.25)", -3.25), ("[[4.]]", 4),
        ("(0.75+0j)", 0.75), ("0.75-1e-17i", 0.75), ("(0.75+0.2j)", None), ("[1.5, 2.5]", None), ("[1 234]", None),
        ("−2.5", -2.5), ("１２.５", 12.5), ("1,234.5", 1234.5), ("1 234,5", 1234.5), ("1'234.5", 1234.5),
        ("2,5", 2.5), ("12.5 mm", 12.5), ("1_000", None), ("0x10", None),
        ("inf", None), ("-Infinity", None), ("1e999", None), ("#VALUE!", None), ("NA", None), ("-", None),
        ("None", None), ("TBD", None), ("about 3", None),
    ],
)  # fmt: skip
def test_a_cell_among_numbers(cell, number):
    others = [f"0.{number}1" for number in range(12)]
    cohort = load(column("original_glcm_MCC", [cell, *others]))
    assert values(cohort, "original_glcm_MCC") == [number, *map(float, others)]
    assert noted(cohort, "original_glcm_MCC (1)")


def test_an_ambiguous_number_asks_and_the_option_settles_it():
    file = column("volume", ["1,234", "12,500", "7"])
    with pytest.raises(Undecided, match=r"volume has numbers such as 1,234.*--decimal"):
        load(file)
    assert values(load(file, decimal="point"), "volume") == [1234, 12500, 7]
    assert values(load(file, decimal="comma"), "volume") == [1.234, 12.5, 7]


def test_other_cells_settle_an_ambiguous_number():
    assert values(load("id;a;b\nP1;1,234;0,5\nP2;2,000;1,25\n"), "a") == [1.234, 2]
    assert values(load("id;a;b\nP1;1.234;0,5\nP2;2.000;1,25\n"), "a") == [1234, 2000]
    thousands = load('id,a,b\nP1,"1,234",0.5\nP2,"2,000",1.25\n')
    assert values(thousands, "a") == [1234, 2000] and noted(thousands, "thousand", "a (2)")


def test_true_numbers_in_a_workbook_say_nothing_about_typed_ones():
    assert values(load(workbook(Data=[["id", "a"], ["P1", 1.234], ["P2", "2,5"]])), "a") == [1.234, 2.5]
    with pytest.raises(Undecided):
        load(workbook(Data=[["id", "a"], ["P1", 2.5], ["P2", "1,234"]]))


def test_two_units_do_not_become_one_scale():
    assert values(load(column("size", ["5 cm", "40 mm", "3 cm"])), "size") == ["5 cm", "40 mm", "3 cm"]


@pytest.mark.parametrize(
    "levels", [["None", "mild", "severe"], ["-", "+", "++"], ["NA", "EU", "AS"], ["1", "2", "4a"]]
)
def test_real_levels_are_kept(levels):
    assert values(load(column("group", levels * 3)), "group") == levels * 3


def test_a_doubtful_spelling_is_noted_and_can_be_overruled():
    file = "id,age,region\nP1,NA,NA\nP2,60,EU\nP3,999,AS\n"
    assert values(load(file), "region") == [None, "EU", "AS"]
    assert noted(load(file), "'NA'", "region", "--not-missing")
    overruled = load(file, not_missing=("region:NA",), missing=("999", "region:as"))
    assert (values(overruled, "region"), values(overruled, "age")) == (["NA", "EU", None], [None, 60, None])


def test_levels_that_differ_in_case_or_spaces_are_one():
    cohort = load(
        column("stage", ["Stage II", "stage  ii ", "StageII", "Stage II", "Stage III", "Stage III."])
    )
    assert list(cohort.table["stage"].cat.categories) == ["Stage II", "Stage III"]
