"""Roles, the outcome, levels and filters."""

import numpy as np
import pandas as pd
import pytest

from radiomics_core.base.errors import InputError
from radiomics_core.cohort.spec import CohortSpec, Undecided
from radiomics_core.reading import demo
from radiomics_core.reading.revise import merges_of, with_merges, without_columns
from tests.reading.helpers import column, load, noted, values

SMALL = """id,scanner,trg,cT,"site (a, b)",age,f
A1,0,1,cT1,1,50,0.5
A2,1,2,cT2,2,60,1.5
A3,2,3,cT3,1,70,2.5
A4,2,4,cT4a,2,80,3.5
A5,0,,cT3,1,,4.5
"""


def events(cohort):
    return [None if np.isnan(event) else event for event in cohort.roles.outcome.events(cohort.table)]


def test_a_graded_outcome_needs_its_event():
    assert load(SMALL).roles.outcome is None and noted(load(SMALL), "trg may be the outcome")
    with pytest.raises(Undecided, match=r"1, 2, 3, 4.*--positive"):
        load(SMALL, outcome="trg")
    cohort = load(SMALL, outcome="trg", positive=("2", "1"))
    assert (events(cohort), str(cohort.roles.outcome)) == ([1, 1, 0, 0, None], "trg is 1 or 2")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.0", "0.0", "NA"], [1, 0, None]),
        (["Yes", "no", "-"], [1, 0, None]),
        (["Dead", "Alive", "NA"], [1, 0, None]),
        (["True", "False", "None"], [1, 0, None]),
        (["responder", "non-responder", "NA"], [1, 0, None]),
        (["+", "-", ""], [1, 0, None]),
    ],
)
def test_an_obvious_event_is_guessed_in_words(cells, expected):
    cohort = load(column("outcome", cells))
    assert events(cohort) == expected and noted(cohort, "guess", str(cohort.roles.outcome))


def test_one_and_two_are_not_obvious():
    with pytest.raises(Undecided):
        load(column("status", [1, 2, 2]), outcome="status")


def test_event_by_a_time():
    file = "id,s,t,seen\nA1,1,10,30\nA2,1,24,30\nA3,1,25,30\nA4,0,,24\nA5,0,,23\nA6,,,40\nA7,1,,\n"
    cohort = load(file, outcome="s", time=("t", "seen"), by=24)
    assert dict(zip(cohort.ids, events(cohort), strict=True)) == {
        "A1": 1,
        "A2": 1,
        "A3": 0,
        "A4": 0,
        "A6": None,
        "A7": None,
    }
    assert cohort.exclusions[0].ids == ("A5",) and noted(cohort, "biases")
    assert cohort.roles.ignored == ("s", "t", "seen")


def test_an_event_of_unknown_time_is_not_dated_by_the_last_contact():
    cohort = load("id,s,t,seen\nA1,1,,30\nA2,1,,20\nA3,0,,30\n", outcome="s", time=("t", "seen"), by=24)
    assert events(cohort) == [None, 1, 0]


@pytest.mark.parametrize(
    "name",
    ["OS_months", "Survival.time", "pfs", "deadstatus.event", "FollowUp", "scan_date", "SliceThickness", "kVp", "MRN",
     "time_to_progression", "accession_number", "distant_failure", "local_recurrence", "dfs_days", "Unnamed: 0"],
)  # fmt: skip
def test_never_a_predictor_by_a_guess(name):
    table = pd.DataFrame(
        {"patient_id": [f"P{n}" for n in range(30)], "outcome": [0, 1] * 15, name: np.arange(30) ** 2}
    )
    assert load(table).roles.ignored == (name,)
    assert load(table, clinical=(name,)).roles.clinical == (name,)


def test_named_roles_override_the_guesses():
    roles = load(SMALL, clinical=("site (a", "b)"), scanner="none", volume="f", external={"cT": "ct3"}).roles
    assert (roles.clinical, roles.scanner, roles.volume, roles.external.level) == (
        ("site (a, b)",),
        None,
        "f",
        "cT3",
    )
    assert "age" in roles.ignored
    assert load(SMALL, radiomic=("a*",)).roles.radiomic == ("age",)
    assert load(SMALL, role={"f": "clinical"}, ignore=("c?", "site*")).roles.clinical == ("age", "f")


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"outcome": "trgg"}, "Did you mean trg"),
        ({"id": "patient"}, "no column called 'patient'"),
        ({"outcome": "trg", "positive": ("5",)}, "no level of trg"),
        ({"outcome": "trg", "positive": ("1",), "clinical": ("trg",)}, "both the outcome and a clinical"),
        ({"outcome": "trg", "positive": ("1",), "volume": "trg"}, "cannot be the tumour volume"),
        ({"radiomic": ("cT",)}, "holds text"),
        ({"keep": {"age": "90.."}}, "No patient is left"),
        ({"header_row": {"other.csv": "2"}}, "no file called"),
    ],
)
def test_wrong_choices_are_named(choices, message):
    with pytest.raises(InputError, match=message):
        load(SMALL, **choices)


def test_merges_references_codes_and_filters():
    cohort = load(
        SMALL,
        merge={"cT:cT1|cT2": "cT1-2", "cT:cT3|cT4a": "cT3-4a", "scanner:0|1": "old"},
        reference={"cT": "cT3-4a"},
        categorical=("site (a, b)",),
        keep={"age": "55.."},
    )
    assert (values(cohort, "cT"), list(cohort.scanners)) == (["cT1-2", "cT3-4a", "cT3-4a"], ["old", "2", "2"])
    assert list(cohort.table["cT"].cat.categories) == ["cT3-4a", "cT1-2"]
    assert values(cohort, "site (a, b)") == ["2", "1", "2"]
    assert [(e.reason, e.ids) for e in cohort.exclusions] == [
        ("Filtered out: age is not at least 55", ("A1", "A5"))
    ]


def test_choices_follow_a_merge_and_forget_a_lost_column():
    spec = CohortSpec(outcome="trg", positive=("1",), keep={"trg": "1|3"}, role={"f": "clinical"})
    merged = with_merges(spec, "trg", merges_of(spec, "trg", list("1234")) | {"1": "good", "2": "good"})
    assert (merged.positive, merged.keep) == (("good",), {"trg": "good|3"})
    assert without_columns(merged, {"trg"}) == CohortSpec(role={"f": "clinical"})


def test_a_column_that_gives_the_outcome_away_is_pointed_out():
    rng = np.random.default_rng(0)
    outcome = np.arange(60) % 2
    leaks = {"a": outcome + rng.normal(0, 0.1, 60), "b": np.where(outcome, rng.normal(size=60), np.nan)}
    table = pd.DataFrame(
        {"outcome": outcome, "c": np.where(outcome, "x", "y"), "noise": rng.normal(size=60), **leaks}
    )
    assert noted(load(table, clinical=("a", "b", "c", "noise")), "separates", ": c, a, b.")


def test_one_patient_with_few_columns_loads():
    cohort = load("patient_id,age,stage\n007,61,II\n")
    assert (list(cohort.ids), values(cohort, "age"), values(cohort, "stage")) == (["007"], [61], ["II"])


@pytest.mark.parametrize(
    ("make", "signal", "shape"),
    [
        (demo.clinical_demo, demo.CLINICAL_SIGNAL, (81, 18, 0)),
        (demo.radiomic_demo, demo.RADIOMIC_SIGNAL, (260, 5, 101)),
    ],
)
def test_the_demos_hold_their_stated_signal(make, signal, shape):
    cohort = make()
    roles = cohort.roles
    assert (len(cohort), len(roles.clinical), len(roles.radiomic)) == shape
    assert cohort.synthetic and cohort.digest == make().digest
    table = pd.get_dummies(cohort.table[list(roles.radiomic or roles.clinical)], drop_first=True).astype(
        float
    )
    table = table.rename(columns={"chemotherapy_yes": "chemotherapy"})
    table = table.groupby(cohort.scanners).transform(lambda values: (values - values.mean()) / values.std())
    correlation = table.corrwith(pd.Series(roles.outcome.events(cohort.table)))
    assert set(signal) <= set(correlation.abs().nlargest(5).index)
    assert np.sign(correlation[list(signal)]).to_dict() == signal
