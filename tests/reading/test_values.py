import numpy as np
import pytest

from radiomics_core.base.errors import InputError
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


MEASURED = [0.4, 0.9, 1.3, 2.2, 2.8, 3.1, 4.7, 5.5, 6.2, 7.9, 8.3, 12.6]


@pytest.mark.parametrize("count", [1, 12, 40])
@pytest.mark.parametrize(
    ("cell", "number"), [("<0.01", 0.005), ("< 0,2", 0.1), ("≤0.1", 0.05), (">100", 100), (">= 20", 20)]
)
def test_values_beyond_a_limit_of_measurement_are_kept_by_a_stated_rule(cell, number, count):
    others = [str(value).replace(".", "," if "," in cell else ".") for value in MEASURED]
    file = column("Troponine", [cell] * count + others)
    assert values(load(file), "Troponine") == [number] * count + MEASURED
    assert noted(load(file), "half that limit", f"Troponine ({count})")
    assert values(load(file, missing=(f"Troponine:{cell}",)), "Troponine") == [None] * count + MEASURED


@pytest.mark.parametrize("levels", [["<1%", "1-49%", ">50%"], ["<60", ">60"], ["0", "1", "2", ">2"]])
def test_ranges_stay_levels(levels):
    assert values(load(column("group", levels * 5)), "group") == levels * 5


def test_a_bound_in_the_middle_of_the_values_is_no_limit():
    assert values(load(column("size", ["<8", *MEASURED])), "size") == [None, *MEASURED]


def test_numbers_lost_among_words_are_pointed_out():
    file = column("marker", MEASURED + ["negatief"] * 9)
    assert noted(load(file), "read as text", "marker (9)")
    assert values(load(file, missing=("negatief",)), "marker") == MEASURED + [None] * 9


@pytest.mark.parametrize("seed", range(10))
def test_percentages_and_fractions_get_one_scale(seed):
    rng = np.random.default_rng(seed)
    percent = rng.integers(2, 100, rng.integers(20, 80)).tolist()
    forms = ["{} %", "{}%", *rng.choice(["{}%", "{}"], 2)]
    cells = [forms[row].format(p) if row < 4 else p / 100 for row, p in enumerate(percent)]
    for file in (column("share", cells), workbook(Data=[["id", "share"], *enumerate(cells)])):
        assert values(load(file), "share") == [p / 100 for p in percent]
    named = column("share (%)", [p if row % 3 else p / 100 for row, p in enumerate(percent)])
    assert values(load(named), "share (%)") == [p / 100 for p in percent]


@pytest.mark.parametrize(
    "cells",
    [
        ["85%", "40%", "0.5%"],
        ["85%", "40", "0.5", "10", "1"],
        ["0.8%", "1.2%", "0.5", "0.9", "0.3"],
        ["0", "0", "1", "60%", "90%"],
        ["0.1", "0.2", "0.4", "0.5", "0.7", "2.5", "14.1", "30%"],
    ],
)
def test_percentages_on_one_scale_stay(cells):
    assert values(load(column("share", cells)), "share") == [float(cell.strip("%")) for cell in cells]


def test_a_stated_unit_far_from_the_other_numbers_is_not_taken_for_theirs():
    assert values(load(column("size", ["45 mm", "30 mm", *MEASURED])), "size") == [None, None, *MEASURED]
    assert values(load(column("size", ["14 cm", "15 cm", *MEASURED])), "size") == [14, 15, *MEASURED]


@pytest.mark.parametrize("name", ["scanner", "smoking"])
def test_blanks_merge_as_the_level_unknown(name):
    file = column(name, ["A", "B", "", "C", "not known"])
    merged = load(file, merge={f"{name}:C|Unknown": "other"})
    assert values(merged, name) == ["A", "B", "other", "other", "other"]
    assert merged.merged_levels == {name: {"C": "other", "unknown": "other"}}
    assert values(load(file, merge={f"{name}:B|C": "other"}), name) == ["A", "other", None, "other", None]
    with pytest.raises(InputError, match="no level"):
        load(column(name, ["A", "B"]), merge={f"{name}:unknown": "A"})
