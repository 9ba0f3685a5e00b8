"""The outcome means what the user thinks."""

import numpy as np
import pandas as pd
import pytest

from radiomics_core import api
from radiomics_core.cohort.spec import CohortSpec, Undecided
from radiomics_core.reading.load import load_cohort, read_cohort
from radiomics_core.reading.resolved import resolved
from radiomics_core.reading.revise import with_merges, with_outcome
from tests.reading.helpers import column, load, noted, text_file


def events(cohort):
    return "".join("?" if np.isnan(e) else str(int(e)) for e in cohort.roles.outcome.events(cohort.table))


@pytest.mark.parametrize(
    ("levels", "positive", "expected"),
    [
        ("Dead,Alive,lost to follow-up", None, "10?"),
        ("1,0,9", None, "10?"),
        ("1,0,-1,99", "1", "10??"),
        ("2,1,9", "2", "10?"),
        ("CR,PR,SD,PD,NE", "CR,PR", "1100?"),
        ("yes,no,indeterminate", None, "10?"),
        ("1,2,3,4,5", "1,2", "11000"),
        ("6,7,9", "6", "100"),
        ("TRG1,TRG2,TRG3,TRGX", "TRG1", "100?"),
        ("I,II,IIIA,IV", "IV", "0001"),
        ("good,moderate,poor", "good", "100"),
        ("Dead,Alive,Alive with disease", "Dead", "100"),
        ("kuollut,elossa", "kuollut", "10"),
    ],
)
def test_only_plain_levels_count_as_no_event(levels, positive, expected):
    cohort = load(column("outcome", levels.split(",")), positive=positive and tuple(positive.split(",")))
    assert events(cohort) == expected
    assert noted(cohort, "says neither") == ("?" in expected)
    assert noted(cohort, "is no event where") == (len(expected) - expected.count("1") > 1)


@pytest.mark.parametrize("levels", [("kuollut", "elossa", "kadonnut"), ("Dead", "Alive", "verzogen")])
def test_levels_that_are_not_understood_are_asked_about(levels):
    file = column("outcome", levels)
    with pytest.raises(Undecided, match=rf"no event.*{levels[2]}.*--negative"):
        load(file, positive=levels[0])
    assert events(load(file, positive=levels[0], negative=levels[1])) == "10?"
    assert events(load(file, positive=levels[0], negative=levels[1:])) == "100"
    with pytest.raises(Undecided, match="both the event and no event"):
        load(file, positive=levels[0], negative=levels[:2])


@pytest.mark.parametrize("name", ["censored", "OS_censor", "CNSR", "zensiert"])
def test_a_censoring_flag_is_not_guessed(name):
    with pytest.raises(Undecided, match="--positive"):
        load(column(name, [0, 1, 1]), outcome=name)
    assert events(load(column(name, [0, 1, 1]), outcome=name, positive="0")) == "100"


def test_a_merge_does_not_move_a_guess():
    files = [text_file("id,recurrence,death,scanner,centre\nA1,yes,0,a,x\nA2,no,1,b,y\n")]
    spec = with_outcome(CohortSpec(), read_cohort(files, CohortSpec()).status)
    merged = with_merges(spec, "recurrence", {"yes": "back", "no": "no"})
    assert str(load_cohort(files, merged).roles.outcome) == "recurrence is back"
    with pytest.raises(Undecided, match="levels of recurrence"):
        load(*files, merge={"recurrence:yes": "back"})
    assert load(*files, merge={"scanner:a|b": "one"}).roles.scanner == "scanner"


@pytest.mark.parametrize("blank", ["", "0"])
def test_event_by_time_asks_for_the_last_follow_up(blank):
    file = f"id,death,t,seen\nA1,1,10,10\nA2,0,{blank},40\nA3,0,{blank},50\n"
    with pytest.raises(Undecided, match=r"2 patients without the event.*last follow-up.*--time"):
        load(file, time="t", by=24)
    assert events(load(file, time=("t", "seen"), by=24)) == "100"


def test_with_a_time_a_lost_patient_is_censored():
    file = "id,status,t\nA1,dead,10\nA2,alive,40\nA3,lost,50\nA4,lost,5\nA5,NE,50\n"
    cohort = load(file, time="t", by=24)
    assert (events(cohort), cohort.exclusions[0].ids) == ("100?", ("A4",))


@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"time": "t", "by": 24},
        {"keep": {"t": "8..45"}},
        {"negative": ("alive", "lost", "NE"), "keep": {"t": "..45"}},
    ],
)
def test_the_levels_are_resolved(choices):
    files = [text_file("id,status,t\nA1,dead,10\nA2,alive,40\nA3,censored,5\nA4,lost,5\nA5,NE,50\n")]
    cohort = load_cohort(files, CohortSpec(**choices))
    spec = resolved(CohortSpec(**choices), cohort)
    assert spec.negative and load_cohort(files, spec).digest == cohort.digest


def test_a_model_carries_its_levels_to_validation(tmp_path):
    def patients(seed):
        rng = np.random.default_rng(seed)
        outcome = np.repeat(["kuollut", "elossa", "kadonnut"], [30, 40, 10])
        ids = [f"P{seed}x{n}" for n in range(80)]
        return pd.DataFrame(
            {"id": ids, "outcome": outcome, "age": rng.normal(60, 9, 80) + 9 * (outcome == "kuollut")}
        )

    cohort = api.load(patients(0), positive="kuollut", negative="elossa")
    api.save_model(api.fit(cohort, predictors="clinical", outer_folds=2).model, tmp_path / "model.json")
    model = api.load_model(tmp_path / "model.json")
    population = api.validate(model, api.load_for(model, patients(1))).population
    assert (population.patients, population.events) == (70, 30)
