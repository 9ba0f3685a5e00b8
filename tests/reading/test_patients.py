"""Rows that are one patient's are kept together, and strangers are not."""

import numpy as np
import pandas as pd
import pytest

from radiomics_core.base.errors import InputError
from radiomics_core.cohort.spec import CohortSpec, Undecided
from radiomics_core.reading.load import load_cohort
from radiomics_core.reading.resolved import resolved
from tests.reading.helpers import load, noted, text_file, values
from tests.reading.lesion_tables import grouped_table, same_groups

SIZES = [1, 3, 2, 2, 4, 1] * 7


def csv(table):
    return table.to_csv(index=False)


def shuffled(table, groups):
    order = np.random.default_rng(0).permutation(len(table))
    return table.iloc[order], groups[order]


@pytest.mark.parametrize(
    "name",
    [
        "P{group}_{number}",
        "{group:04}{letter}",
        "{group}.{number}",
        "ZK-7-{group:03}-Herd{number}",
        "Q{group:03}L{number}",
        "x{group}x ({number})",
        "C3_P{group}_lesion_{number}_CT",
        "患者{group}-{letter}",
        "P{group:03}_2019{row:04}",
        "{letter}_P{group:03}",
        "P{group:03}{number}",
        "{group}{number}",
    ],
)
def test_ids_with_a_lesion_part_are_grouped_and_no_row_is_dropped(name):
    table, groups = shuffled(*grouped_table(1, SIZES, name))
    cohort = load(csv(table))
    assert same_groups(cohort, groups) and list(cohort.ids) == list(table["id"])
    assert noted(cohort, "91 rows are from 42 patients")


@pytest.mark.parametrize("kept", [1, 0.5, 0.2])
@pytest.mark.parametrize("seed", range(4))
def test_running_numbers_have_no_lesion_digit_though_neighbours_are_alike(seed, kept):
    table, _ = grouped_table(seed, [10] * 30, "P{row:04}")
    cohort = load(csv(table.sample(frac=kept, random_state=seed).sort_index()))
    assert cohort.roles.patient is None and not noted(cohort, "--patient")


def test_a_last_digit_that_the_values_do_not_bear_out_gets_a_note():
    table, _ = grouped_table(0, [3] * 40, "P{group:03}{number}", alike=0, facts="row")
    cohort = load(csv(table))
    assert cohort.roles.patient is None and noted(cohort, "P0011", "--patient")


def test_ids_without_digits_and_a_first_lesion_without_a_suffix():
    table, groups = grouped_table(2, SIZES)
    words = ["".join(word) for word in np.random.default_rng(0).choice(list("abcdef019"), (len(SIZES), 8))]
    numbers = table["id"].str[-1]
    table["id"] = [words[g] + ("" if n == "1" else f"-{n}") for g, n in zip(groups, numbers, strict=True)]
    assert same_groups(load(csv(table)), groups)


@pytest.mark.parametrize("name", ["Patient", "Betegazonosító", "Qz"])
@pytest.mark.parametrize("form", ["K{:03}", "{}", "{}77"])
def test_a_repeating_column_of_any_name(name, form):
    table, groups = grouped_table(3, SIZES, "{row}", facts="group")
    table.insert(1, name, [form.format(group + 1) for group in groups])
    table, groups = shuffled(table, groups)
    cohort = load(csv(table))
    assert same_groups(cohort, groups) and cohort.roles.patient == name
    assert name not in cohort.roles.clinical + cohort.roles.radiomic


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "how",
    [
        {"sizes": [3] * 50, "alike": 0.2},
        {"sizes": [1] * 80 + [2] * 3, "alike": 0.1},
        {"sizes": [2] * 30, "alike": 0, "facts": "group"},
        {"sizes": [20] * 12, "alike": 0.3, "facts": "group"},
    ],
)
def test_lesions_that_are_barely_alike_or_rare_or_many(seed, how):
    table, groups = grouped_table(seed, **how)
    assert same_groups(load(csv(table)), groups)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "how",
    [
        {"sizes": [30] * 5, "alike": 0.6},
        {"sizes": [15] * 12, "alike": 0.3},
        {"sizes": [4] * 40, "alike": 0.3, "facts": "row"},
        {"sizes": [4] * 40, "alike": 0},
    ],
)
def test_a_centre_and_a_number_are_no_patient(seed, how):
    assert load(csv(grouped_table(seed, **how)[0])).roles.patient is None


def test_ids_that_begin_with_the_named_centre_are_not_grouped():
    table, groups = grouped_table(0, [4] * 40, alike=0.4)
    assert load(csv(table.assign(centre=groups))).roles.patient is None


@pytest.mark.parametrize("seed", range(5))
def test_whole_numbers_that_repeat_are_no_patients(seed):
    table, _ = grouped_table(seed, [1] * 200, "P{group}")
    size = table["original_glcm_F0"]
    table = table.assign(Qa=(size * 15).round(), Qb=(60 + size * 40).clip(1, 80).round()).sort_values("Qb")
    assert load(csv(table)).roles.patient is None


def test_copies_under_new_ids_join_the_lesions_of_their_patient():
    table, groups = grouped_table(4, SIZES)
    copies = table.iloc[[0, 2, 9]].assign(id=["Anna", "Bo", "Cy"], outcome=1)
    cohort = load(csv(pd.concat([table, copies])))
    assert same_groups(cohort, np.r_[groups, groups[[0, 2, 9]]]) and noted(cohort, "exact copies")


def test_failed_extractions_and_coarse_values_are_no_copies():
    table, _ = grouped_table(5, [1] * 60, "P{group}")
    table.iloc[:3, 2:], table.iloc[3:6, 2:] = np.nan, 0
    assert load(csv(table)).roles.patient is None
    assert load(csv(table.iloc[:, :6].round())).roles.patient is None


def test_the_user_switches_grouping_off_or_insists_on_it():
    assert load(csv(grouped_table(6, SIZES)[0]), patient="none").roles.patient is None
    table, groups = grouped_table(6, [3] * 30, alike=0)
    assert noted(load(csv(table)), "Each row counts as a patient", "--patient")
    assert same_groups(load(csv(table), patient="id"), groups)
    with pytest.raises(InputError, match="no column called 'whose'"):
        load(csv(table), patient="whose")


def test_the_named_column_may_be_the_only_id_and_each_lesion_keeps_its_outcome():
    table, groups = grouped_table(7, SIZES, "{group}")
    text = csv(table.rename(columns={"id": "Kuka"}).iloc[:, ::-1])
    cohort = load(text, patient="kuka")
    assert same_groups(cohort, groups) and cohort.ids.is_unique
    assert values(cohort, "outcome") == table["outcome"].astype(str).tolist()
    with pytest.raises(Undecided, match="--patient id"):
        load(csv(table))


def test_a_row_that_does_not_say_whose_it_is_stands_alone():
    cohort = load("id,who,f\nA1,x,0.5\nA2,x,1.5\nA3,,2.5\nA4,,3.5\n", patient="who")
    assert same_groups(cohort, np.array([0, 0, 1, 2]))


def lesion_file(kind):
    name = {"suffix": "{group:03}_{letter}", "repeated": "{group:03}"}.get(kind, "{row}")
    table, groups = grouped_table(8, SIZES, name)
    if kind == "column":
        table.insert(1, "Patient", groups + 1)
    return table, groups


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("kind", "choices"),
    [("suffix", {}), ("column", {}), ("column", {"patient": "Patient"}), ("repeated", {"patient": "id"})],
)
def test_lesions_join_a_sheet_of_patients(kind, choices, order):
    table, groups = lesion_file(kind)
    patients = pd.DataFrame({"Case": np.arange(len(SIZES) + 1, 0, -1)}).eval("age = Case + 30")
    cohort = load(*[csv(table), csv(patients)][::order], **choices)
    assert same_groups(cohort, groups) and values(cohort, "age") == list(groups + 31)
    assert values(cohort, "original_glcm_F0") == table["original_glcm_F0"].tolist()
    assert [[name[:2] for name in exclusion.ids] for exclusion in cohort.exclusions] == [["43"]]


def test_two_tables_of_lesions_join_by_the_lesion_and_never_by_order():
    ct, pet = (
        "id,site,f\nA,liver,0.5\nA,lung,1.5\nB,lung,2.5\n",
        "id,site,g\nB,lung,3.5\nA,lung,4.5\nA,liver,5.5\n",
    )
    assert values(load(ct, pet, patient="id"), "g") == [5.5, 4.5, 3.5]
    with pytest.raises(InputError, match="which lesion"):
        load(ct, pet.replace("site", "place"), patient="id")


@pytest.mark.parametrize("kind", ["suffix", "column", "repeated"])
def test_recognised_groups_can_be_made_one_row(kind):
    table, groups = lesion_file(kind)
    cohort = load(csv(pd.concat([table, table.head(1)])), repeated="mean")
    assert cohort.roles.patient is None
    assert values(cohort, "original_glcm_F1") == pytest.approx(
        [table["original_glcm_F1"][groups == group].mean() for group in range(len(SIZES))]
    )


@pytest.mark.parametrize(
    ("kind", "choices"),
    [
        *((kind, {"repeated": "first"}) for kind in ("suffix", "column", "repeated")),
        ("suffix", {}),
        ("column", {}),
        ("column", {"patient": "Patient", "repeated": "mean"}),
        ("repeated", {"patient": "id"}),
        ("repeated", {"repeated": "separate"}),
    ],
)
def test_written_out_choices_give_the_same_cohort(kind, choices):
    files, spec = [text_file(csv(lesion_file(kind)[0]))], CohortSpec(**choices)
    cohort = load_cohort(files, spec)
    assert load_cohort(files, resolved(spec, cohort)).digest == cohort.digest


def test_a_weighted_mean_adds_up_the_volumes():
    cohort = load(
        "id,age,volume,f,g\nA,60,10,1.5,\nA,,30,5.5,2.5\nB,70,5,0.1,1.5\nC,50,,1.5,1.5\nC,50,7,2.5,1.5\n",
        repeated="weighted-mean",
    )
    assert [values(cohort, name) for name in ("age", "volume", "f", "g")] == [
        [60, 70, 50],
        [40, 5, None],
        [4.5, 0.1, 2],
        [2.5, 1.5, 1.5],
    ]
    assert noted(cohort, "volume is the sum", "missing for 1 patient")
    with pytest.raises(Undecided, match="no volume column"):
        load("id,f\nA,0.5\nA,1.5\nB,2.5\n", repeated="weighted-mean")


@pytest.mark.parametrize(
    ("name", "rows", "patients"),
    [
        ("lesions_lettered_ids", 150, 50),
        ("lesions_patient_column", 240, 80),
        ("copies_under_new_ids", 160, 80),
    ],
)
def test_the_shared_cases(shared, name, rows, patients):
    cohort = load(shared / "cases" / "tables" / f"{name}.csv")
    assert (len(cohort), cohort.table[cohort.roles.patient].nunique()) == (rows, patients)


def test_real_tables_have_no_groups_but_the_two_true_pairs(shared):
    paths = [
        path for folder in ("cohorts", "raw", "benchmark") for path in (shared / "data" / folder).iterdir()
    ]
    together = {}
    for path in paths:
        cohort = load(path)
        if cohort.roles.patient:
            together[path.name] = cohort.table[cohort.roles.patient].duplicated().sum()
    # Two rows with the same 258 features, and two scans of one case.
    assert together == {"Song2020.csv.gz": 1, "pyradiomics_batch_kidney.csv": 1}
