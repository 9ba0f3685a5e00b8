"""Nothing becomes a predictor unseen, and no feature is lost."""

import numpy as np
import pandas as pd
import pytest

from radiomics_core import api
from radiomics_core.base.errors import InputError
from radiomics_core.cohort.spec import Undecided
from radiomics_core.pipeline.frozen.merging import merged_sources
from radiomics_core.pipeline.recipe import Matching
from radiomics_core.reading import demo
from radiomics_core.reading.load import load_cohort
from radiomics_core.views.cohort import headline
from tests.reading.helpers import load, noted

PATIENTS, FEATURES = 90, 24


def invented(rng, letters="bcdfgjqvwxz"):
    return "".join(rng.choice(list(letters), 7))


NAMINGS = {
    "recognised": lambda rng, n: f"original_glcm_{invented(rng)}",
    "numbered": lambda rng, n: f"f{n}",
    "series": lambda rng, n: f"kwz{n}",
    "capitals": lambda rng, n: invented(rng).upper()[:5],
    "invented": lambda rng, n: invented(rng),
}
STRAYS = {
    "months": lambda rng, y: (rng.exponential(40 - 25 * y) + 1).round(1),
    "days": lambda rng, y: (rng.exponential(900 - 600 * y) + 1).round(),
    "unrounded months": lambda rng, y: rng.exponential(40 - 25 * y),
    "time of the event": lambda rng, y: np.where(y, rng.normal(20, 3, len(y)), np.nan),
    "prediction": lambda rng, y: rng.beta(2 + 3 * y, 5 - 3 * y),
    "rounded prediction": lambda rng, y: rng.beta(2 + 3 * y, 5 - 3 * y).round(3),
    "row number": lambda rng, y: np.argsort(np.argsort(y, kind="stable")) + 1,
    "row number with gaps": lambda rng, y: np.cumsum(rng.integers(1, 9, len(y)))[np.argsort(np.argsort(y))],
}


def table_of(rng, naming="recognised"):
    """The first feature nearly tells the outcome."""
    events = rng.integers(0, 2, PATIENTS)
    values = rng.normal(20, 2, (PATIENTS, FEATURES))
    values[:, 0] += 4 * events
    features = pd.DataFrame(values, columns=[NAMINGS[naming](rng, n) for n in range(FEATURES)])
    about = {
        "id": [f"P{n}" for n in range(PATIENTS)],
        "age": rng.integers(40, 90, PATIENTS),
        "outcome": events,
    }
    return pd.concat([pd.DataFrame(about), features], axis=1)


def with_stray(table, place, name, values):
    table = table.copy()
    table.insert(place, name, values)
    return table


@pytest.mark.parametrize("stray", STRAYS)
@pytest.mark.parametrize("naming", NAMINGS)
def test_a_stray_column_changes_no_predictor(naming, stray):
    rng = np.random.default_rng([list(NAMINGS).index(naming), list(STRAYS).index(stray)])
    table = table_of(rng, naming)
    clean = load(table)
    assert clean.roles.radiomic == tuple(table.columns[3:]) and not clean.roles.unassigned
    disguised = [] if naming == "recognised" else [NAMINGS[naming](rng, 99)]
    for name in (invented(rng), *disguised):
        for place in (1, 3, rng.integers(4, FEATURES), table.shape[1]):
            cohort = load(with_stray(table, place, name, STRAYS[stray](rng, table["outcome"].to_numpy())))
            assert cohort.roles == clean.roles.model_copy(update={"unassigned": (name,)})
            assert noted(cohort, "Unassigned", name, "--clinical")


@pytest.mark.parametrize("naming", ["recognised", "invented"])
def test_stray_columns_leave_the_figures_unchanged(naming):
    rng = np.random.default_rng(5)
    table = wider = table_of(rng, naming)
    for place, stray in ((3, "days"), (12, "rounded prediction"), (FEATURES + 5, "row number")):
        wider = with_stray(wider, place, invented(rng), STRAYS[stray](rng, table["outcome"].to_numpy()))
    before, after = (api.compare(load(t), models="logistic", splits=3).summary() for t in (table, wider))
    assert before["models"] == after["models"] and before["models"]


@pytest.mark.parametrize("names", ["v{}", "lab_{}", "{}q"])
@pytest.mark.parametrize("naming", ["recognised", "numbered"])
def test_unknown_clinical_columns_beside_the_features_are_asked_about(naming, names):
    rng = np.random.default_rng(1)
    table, unknown = table_of(rng, naming), tuple(names.format(n) for n in range(8))
    for name in reversed(unknown):
        table.insert(3, name, rng.normal(50, 10, PATIENTS))
    roles = load(table).roles
    assert (roles.unassigned, roles.clinical, len(roles.radiomic)) == (unknown, ("age",), FEATURES)


def test_a_clinical_sheet_makes_nothing_clinical_or_radiomic():
    rng = np.random.default_rng(2)
    table = table_of(rng, "invented")
    sheet = table[["id"]].assign(qqz=rng.normal(size=PATIENTS), sex=rng.choice(["f", "m"], PATIENTS))
    roles = load(table, sheet).roles
    assert (roles.unassigned, roles.clinical, len(roles.radiomic)) == (("qqz",), ("age", "sex"), FEATURES)


@pytest.mark.parametrize(
    ("role", "names"),
    [
        ("clinical", ["Age at diagnosis", "Pathological T stage", "pN", "EGFR mutation status", "Ki-67 (%)"]),
        ("clinical", ["Weight (kg)", "pretreatment_PSA", "Leeftijd", "tumour_site", "hpv_p16"]),
        ("unassigned", ["Chemotherapy", "adjuvant", "dose_gy", "Alter bei Tod", "psa_nadir", "PSA 6m"]),
        ("unassigned", ["ecog_post", "clinical benefit", "Site of metastasis", "stade_rechute", "max_pain"]),
        ("ignored", ["age_at_death", "stage at recurrence", "redcap_event_name", "death_3y"]),
        ("ignored", ["os_days", "Time to recurrence (months)", "slice_thickness_mm", "XRayTubeCurrent"]),
        ("unassigned", ["Age at time of scan", "ECOG at time of RT", "path_T", "Path stage", "Thickness"]),
        ("unassigned", ["HPV (path report)", "Heart failure", "Distant metastasis at diagnosis"]),
        ("unassigned", ["distant_metastasis", "Target diameter"]),
        ("unassigned", ["PSA doubling time", "Histology name", "Recurrence score", "resection_complete"]),
        ("unassigned", ["Histo_p16", "histo_result", "Stat_marital", "Conventional_RT", "morph_response"]),
        (
            "unassigned",
            ["Shape of recurrence", "Intensity_of_followup", "stat_os_days", "glcm_os_days", "NGT"],
        ),
    ],
)
def test_a_name_is_clinical_only_if_every_word_says_beforehand(role, names):
    rng = np.random.default_rng(3)
    table = (
        table_of(rng).drop(columns="age").assign(**{name: rng.integers(0, 15, PATIENTS) for name in names})
    )
    assert getattr(load(table).roles, role) == tuple(names)


@pytest.mark.parametrize(
    "word", ["time", "path", "failure", "name", "slice", "training", "hospital", "death"]
)
@pytest.mark.parametrize("naming", NAMINGS)
def test_one_word_neither_hides_a_column_nor_splits_the_block(naming, word):
    rng = np.random.default_rng(12)
    table, name = table_of(rng, naming), f"{invented(rng)} {word}"
    roles = load(with_stray(table, 6, name, rng.normal(20, 2, PATIENTS)), outcome="outcome").roles
    assert (roles.unassigned, roles.radiomic) == ((name,), tuple(table.columns[3:]))


def test_a_site_beside_the_scanner_is_asked_about_and_a_form_flag_is_not():
    table = table_of(np.random.default_rng(13)).assign(
        centre=["a", "b"] * 45, Site=["larynx", "tongue", "tonsil"] * 30, baseline_complete=[0, 2, 2] * 30
    )
    roles = load(table).roles
    assert (roles.scanner, roles.unassigned, roles.ignored) == ("centre", ("Site",), ("baseline_complete",))


@pytest.mark.parametrize("marker", ["stat_", "histo-", "Conventional_", "morph_", "Shape of ", "Intensity_"])
def test_an_everyday_word_makes_no_feature(marker):
    rng = np.random.default_rng(14)
    table, name = table_of(rng), marker + invented(rng)
    assert load(with_stray(table, 9, name, rng.normal(20, 2, PATIENTS))).roles.unassigned == (name,)


def test_features_of_a_later_scan_and_siblings_of_known_features_are_features():
    names = (*(f"followup_glcm_{n}" for n in "abc"), "stat_mean", "stat_var", "stat_p10", "stat_qqz")
    table = pd.DataFrame(np.random.default_rng(15).normal(size=(PATIENTS, len(names))), columns=names)
    assert load(table).roles.radiomic == names


@pytest.mark.parametrize("naming", ["numbered", "capitals"])
def test_an_unrounded_score_beside_rounded_features_is_asked_about(naming):
    rng = np.random.default_rng(16)
    table, name = table_of(rng, naming).round(5), NAMINGS[naming](rng, FEATURES)
    roles = load(table.assign(**{name: rng.normal(size=PATIENTS)})).roles
    assert (roles.unassigned, len(roles.radiomic)) == ((name,), FEATURES)


def test_a_clinical_name_that_is_filled_only_for_events_is_asked_about():
    table = table_of(np.random.default_rng(4))
    assert load(table.assign(histology=np.where(table["outcome"], "adeno", None))).roles.unassigned == (
        "histology",
    )


def test_how_the_options_settle_unassigned_columns():
    rng = np.random.default_rng(6)
    table = table_of(rng).assign(aaq=rng.normal(size=PATIENTS), bbq=rng.normal(size=PATIENTS))
    named = load(table, clinical=("age", "aaq"))
    assert (named.roles.unassigned, named.roles.ignored) == ((), ("bbq",)) and noted(named, "Not used", "bbq")
    assert load(table, radiomic=("original*", "aaq")).roles.unassigned == ("bbq",)
    roles = load(table, role={"aaq": "clinical"}, ignore="bbq").roles
    assert (roles.unassigned, roles.clinical, len(roles.radiomic)) == ((), ("age", "aaq"), FEATURES)


@pytest.mark.parametrize(
    ("sources", "clinical", "radiomic"), [(demo.clinical_sources, 18, 0), (demo.radiomic_sources, 5, 101)]
)
def test_the_demo_files_need_no_choice_of_roles(sources, clinical, radiomic):
    roles = load_cohort(sources()[0]).roles
    assert (len(roles.clinical), len(roles.radiomic), roles.unassigned) == (clinical, radiomic, ())


def test_any_few_of_the_features_from_scans_are_recognised():
    names = (
        "morph_volume",
        "stat_mean",
        "ih_p10",
        "cm_energy",
        "cm_inv_diff",
        "rlm_sre",
        "szm_lze",
        "cm_info_corr1",
    )
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(3, len(names))), columns=names)
    assert load(table).roles.radiomic == names


def test_merging_cohorts_settles_nothing_and_unsettles_nothing():
    first, second = (table_of(np.random.default_rng(seed), "numbered") for seed in (7, 8))
    first, second = (t.assign(scanner=["a", "b"] * 45, qqz=["x", "y", "z"] * 30) for t in (first, second))
    for choices, unassigned in (({}, ("qqz",)), ({"role": {"qqz": "clinical"}}, ())):
        cohort = load(first, external={"scanner": "b"}, **choices)
        merged = load_cohort(*merged_sources(cohort, load(second), Matching()))
        assert (merged.roles.unassigned, merged.roles.by_column()) == (unassigned, cohort.roles.by_column())
        assert merged.table["qqz"].notna().all()


def test_many_scanners_are_scanners_and_too_many_levels_are_refused():
    rows = np.arange(4000)
    table = pd.DataFrame({"outcome": rows % 2, "scanner": rows % 300, "town": [f"t{n % 2000}" for n in rows]})
    cohort = load(table)
    assert (cohort.scanners.nunique(), cohort.roles.ignored) == (300, ("town",))
    with pytest.raises(InputError, match=r"town has 2,000 levels.*at most 200"):
        load(table, clinical="town")
    with pytest.raises(Undecided, match=r"2,000 levels.*at most 500 scanners.*--scanner"):
        load(table.assign(scanner=table["town"]))


def test_a_patient_unlike_all_others_is_pointed_out_and_can_be_left_out():
    table = table_of(np.random.default_rng(9))
    assert not noted(load(table), "far from")
    table.iloc[17, 5:12] *= 40
    assert noted(load(table), "far from", "P17.")
    cohort = load(table, exclude={"P17": "Metal artefact"})
    assert [(e.reason, e.ids) for e in cohort.exclusions] == [("Left out: Metal artefact", ("P17",))]
    assert len(cohort) == PATIENTS - 1 and not noted(cohort, "far from")
    for exclude, message in (
        ({"P17": "P17 moved"}, "must not name P17"),
        ({"P17": "a copy of p18."}, "must not name p18"),
        ({"P17": " "}, "Give a reason"),
        ({"P170": "Artefact"}, "no patient called"),
    ):
        with pytest.raises(InputError, match=message):
            load(table, exclude=exclude)


def test_merging_keeps_a_patients_lesions_together():
    first, second = (table_of(np.random.default_rng(seed), "numbered") for seed in (10, 11))
    lesions = load(first.assign(whose=[f"w{n // 3}" for n in range(PATIENTS)]), patient="whose")
    merged = load_cohort(*merged_sources(lesions, load(second.assign(id="Q" + second["id"])), Matching()))
    assert (len(merged), merged.table[merged.roles.patient].nunique()) == (180, 120)
    assert headline(merged)[0].text.startswith("180 lesions of 120 patients")
    assert merged.roles.by_column() == lesions.roles.by_column()
