import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from radiomics_core import api
from radiomics_core.base.errors import InputError
from radiomics_core.catalogue import view_of
from radiomics_core.cohort.cohort import External
from radiomics_core.evaluation.baseline import compare_groups
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.models import MODELS
from radiomics_core.pipeline.builder import Builder
from radiomics_core.pipeline.frozen.explaining import contributions, nomogram
from radiomics_core.pipeline.frozen.file import from_text, to_text
from radiomics_core.pipeline.frozen.stating import equation_of
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.report.html import render_html
from tests.made_up import make_cohort, with_columns, with_roles

SETTINGS = [
    *({"model": name} for name in MODELS.labels),
    *({"harmonisation": name} for name in HARMONISERS.labels),
    {"harmonisation": "combat", "covariates": ("age",)},
    {"model": "svm-rbf", "selector": "csa", "population": 6, "generations": 2},
    {"model": "ann", "selector": "forward", "predictors": "clinical"},
    {"selector": "backward", "median_splits": True},
    {"predictors": "radiomic", "min_auc": 0.9},
]


@pytest.fixture(scope="module")
def development():
    return make_cohort(missing=0.03)


@pytest.fixture(scope="module")
def models(development):
    return [api.fit(development, outer_folds=3, **settings).model for settings in SETTINGS]


@pytest.fixture(scope="module")
def model(models):
    return models[0]


@pytest.fixture(scope="module")
def others():
    """Other patients from the same scanners."""
    cohort = make_cohort(missing=0.03)
    noise = np.random.default_rng(1).normal(0, 0.3, (120, 12))
    cohort = with_columns(cohort, **cohort.table[list(cohort.roles.radiomic)] + noise)
    mixed = cohort.table.sample(frac=1, random_state=0).reset_index(drop=True)
    return replace(cohort, table=mixed.assign(id="new " + cohort.ids))


def risks(model, cohort, **settings):
    return api.predict(model, cohort, **settings).risks


def rows(cohort, which):
    return replace(cohort, table=cohort.table.iloc[which].reset_index(drop=True))


def test_every_model_gives_the_same_risks_in_a_new_process(models, others, tmp_path):
    others.table.to_parquet(tmp_path / "patients.parquet")
    for index, model in enumerate(models):
        api.save_model(model, tmp_path / f"{index:02}.json")
    script = (
        "import json, pathlib; from radiomics_core import api; cohort = api.load('patients.parquet', id='id');"
        "files = sorted(pathlib.Path().glob('*.json'));"
        "print(json.dumps([api.predict(api.load_model(file), cohort).risks.tolist() for file in files]))"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True
    ).stdout
    assert np.array_equal(json.loads(printed), [risks(model, others) for model in models])


def test_a_frozen_model_scores_as_the_fit_that_it_came_from(development, models):
    patients = Patients.of(development)
    for model in models:
        recipe = Recipe(**model.pipeline.recipe)
        builder = Builder(recipe, patients)
        scores = builder.fit(recipe).scores(builder.training.candidates(recipe.predictors))
        if model.compression:
            scores = np.arctan((scores - model.compression.centre) / model.compression.width)
        expected = expit(model.calibration[0] + model.calibration[1] * scores)
        np.testing.assert_allclose(risks(model, development), expected, atol=1e-9)


def test_a_risk_never_depends_on_the_other_patients(models, others):
    for model in models:
        alone = [risks(model, rows(others, [row]))[0] for row in (0, 1, 7)]
        np.testing.assert_allclose(alone, risks(model, others)[[0, 1, 7]], atol=1e-12)


def test_only_the_rbf_svm_says_that_it_holds_patient_values(models):
    assert {model.pipeline.recipe["model"] for model in models if model.holds_patient_values} == {"svm-rbf"}
    assert not any("p0001" in to_text(model) for model in models)


def test_columns_are_matched_by_name_and_unused_ones_are_not_needed(model, others):
    needed = others.table[["id", "scanner", *(item.name for item in model.inputs)][::-1]]
    slim = api.load_for(
        model, needed.rename(columns={"age": "AGE ", "stage": "tnm"}).assign(extra=1), id="id"
    )
    np.testing.assert_allclose(risks(model, slim, column={"stage": "tnm"}), risks(model, others))
    with pytest.raises(InputError, match="lacks: stage"):
        risks(model, slim)


def test_what_does_not_fit_is_named(model, others):
    table = others.table.astype({"stage": str, "scanner": str})
    table.loc[0, "stage"], table.loc[1, "scanner"], table.loc[2, "age"] = "IV", "s7", 900
    result = api.predict(model, replace(others, table=table))
    assert np.isnan(result.risks).nonzero()[0].tolist() == [0, 1]
    assert result.remarks[0].endswith("(it knows I, II, III): IV.")
    assert "scanner s7" in result.remarks[1]
    assert "age is far outside" in result.remarks[2]


def test_levels_merged_in_development_are_merged_in_new_files(development):
    table = development.table
    merged = api.load(table, id="id", outcome="event", merge={"stage:I|II": "early"})
    model = api.fit(merged, predictors="clinical").model
    assert np.array_equal(risks(model, api.load_for(model, table, id="id")), risks(model, merged))


@pytest.mark.parametrize("method", ["standardise", "combat-nonparametric"])
def test_a_new_scanner_is_registered_once_and_then_frozen(development, method):
    model = api.fit(development, harmonisation=method, outer_folds=3).model
    s0 = rows(development, np.flatnonzero(development.scanners == "s0"))
    renamed = with_columns(s0, scanner=pd.Categorical(["new"] * len(s0)))
    assert np.isnan(risks(model, renamed)).all()
    with pytest.raises(InputError, match="at least 30 typical patients, and new has 29"):
        api.register(model, rows(renamed, range(29)))
    registered = from_text(to_text(api.register(model, renamed)))
    np.testing.assert_allclose(risks(registered, renamed), risks(model, s0))
    with pytest.raises(InputError, match="can already score"):
        api.register(registered, renamed)


def test_validation_shows_a_new_scanner_both_ways(model, others):
    shifted = with_columns(
        others, scanner=others.table.scanner.cat.rename_categories(["a", "b"]), f00=others.table.f00 + 9
    )
    (validated,) = api.validate(model, shifted).models
    assert validated.frozen.calibration.in_the_large.high < -1
    assert abs(validated.registered.calibration.in_the_large.value) < 0.5
    assert [group.name for group in validated.subgroups] == ["a", "b"]


def test_development_patients_are_recognised_and_left_out(model, development, others):
    mixed = replace(others, table=pd.concat([others.table[20:], development.table[:20]], ignore_index=True))
    result = api.validate(model, mixed)
    assert result.overlapping_ids == development.ids[:20].tolist()
    assert result.population.patients == 100
    assert "p0001" not in render_html("Validation", [view_of(result)])
    renamed = api.validate(model, with_columns(mixed, id="x" + mixed.ids))
    assert len(renamed.overlapping_ids) >= 17  # a patient with a missing feature is known only by id
    assert api.validate(model, with_columns(others, id=development.ids)).population.patients == 120
    assert "was not validated" in view_of(api.validate(model, development)).blocks[2].text


def test_recalibration_fits_these_patients_and_keeps_their_order_and_classes(others):
    model = api.formula("Published", 2, [{"variable": "f00", "coefficient": 0.1}], 0.9)
    (validated,) = api.validate(model, others).models
    again = api.validate(validated.updated, others)
    assert again.overlap_was_scored
    summary = again.summary()
    assert (summary["calibration_in_the_large"], summary["calibration_slope"]) == pytest.approx(
        (0, 1), abs=1e-6
    )
    assert again.models[0].frozen.cross_table == validated.frozen.cross_table
    assert summary["brier"] < validated.recalibrated_brier < validated.frozen.calibration.brier


def test_merged_cohorts_hold_each_patient_once(development, others):
    partly_same = replace(
        others, table=pd.concat([others.table[20:], development.table[:20]], ignore_index=True)
    )
    merged = api.merge(development, partly_same)
    assert len(merged) == 220
    assert (merged.roles.clinical, merged.roles.radiomic) == (
        development.roles.clinical,
        development.roles.radiomic,
    )
    events = [(table.event == "yes").sum() for table in (development.table, others.table[20:])]
    assert api.fit(merged).population.events == sum(events)


def test_formula_with_levels_and_rescaling(others):
    terms = [
        {"variable": "age", "coefficient": 2, "minimum": 50, "maximum": 70},
        {"variable": "stage", "level": "iii", "coefficient": -1},
    ]
    table = others.table
    result = api.predict(api.formula("Published", 0.5, terms), others)
    np.testing.assert_allclose(result.risks, expit(0.5 + 2 * (table.age - 50) / 20 - (table.stage == "III")))
    assert sum("outside" in remark for remark in result.remarks) == (~table.age.between(50, 70)).sum()
    strict = api.formula("Published", 0, [*terms, {"variable": "stage", "level": "I", "coefficient": 0}])
    assert np.isnan(risks(strict, others)).tolist() == (table.stage == "II").tolist()
    with pytest.raises(InputError, match="age is listed twice"):
        api.formula("Published", 0, [terms[0], terms[0]])


def test_contributions_and_nomogram_add_up_to_the_risk(model, others):
    patient, equation = others.table.iloc[0], equation_of(model)
    typical = with_columns(rows(others, [0]), **equation.example(patient.scanner))
    total = logit(risks(model, typical)[0]) + sum(contributions(equation, patient, patient.scanner).values())
    assert expit(total) == pytest.approx(risks(model, others)[0])
    chart = nomogram(equation, model.inputs, patient.scanner)
    picks = {s.name: s.labels[1] if s.name == "stage" else float(s.labels[1]) for s in chart.scales}
    points = sum(scale.points[1] for scale in chart.scales)
    assert expit(chart.lowest + points * chart.per_point) == pytest.approx(
        risks(model, with_columns(typical, **picks))[0]
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-200], "damaged"),
        (lambda text: text.replace('"calibration": [0.0', '"calibration": [0.1'), "damaged"),
        (lambda text: text.replace('"version": 2', '"version": 99'), "newer Radiomics Workbench"),
        (lambda text: "[]", "not a model file"),
        (lambda text: b"\x80\x04\x95 pickle", "not a model file"),
        (lambda text: "", "not a model file"),
    ],
)
def test_damaged_or_newer_file_gets_a_clear_error(model, damage, message):
    with pytest.raises(InputError, match=message):
        from_text(damage(to_text(model)))


def test_model_without_a_scanner_column_scores_any_table(development, others):
    model = api.fit(with_roles(development, scanner=None)).model
    assert not np.isnan(risks(model, others)).any()


@pytest.mark.parametrize("prefix", ["", "HOSPITAL-"])
@pytest.mark.parametrize("predictors", ["combined", "clinical"])
def test_development_patients_are_recognised_after_rounding(development, prefix, predictors):
    cohort = with_columns(development, id=prefix + development.ids)
    model = api.fit(cohort, predictors=predictors, outer_folds=2).model
    result = api.validate(model, replace(cohort, table=cohort.table.round(1)))
    assert (len(result.overlapping_ids), result.overlap_was_scored) == (120, True)


def test_other_patients_with_the_same_running_numbers_are_kept(development):
    model = api.fit(development, predictors="clinical", outer_folds=2).model
    result = api.validate(model, make_cohort(150, seed=5))
    assert (result.population.patients, result.overlapping_ids) == (150, [])


def test_a_stray_cell_is_named_to_the_owner_and_never_shared(model, others):
    cohort = with_columns(others, stage=pd.Categorical(["see letter 448812", *others.table.stage[1:]]))
    result = api.validate(model, cohort)
    assert "448812" in result.summary()["unknown_levels"][0]
    assert "448812" not in api.report(result, api.baseline(cohort)).html().partition("<footer>")[0]


def test_merging_keeps_external_patients_external(development, others):
    marked = with_roles(development, external=External(column="scanner", level="s1"))
    merged = api.merge(marked, others)
    assert merged.external().ids.tolist() == marked.external().ids.tolist()
    assert len(merged.development()) == 180


def test_registering_matches_names_in_any_case(development):
    model = api.fit(development, harmonisation="combat", outer_folds=2).model
    table = development.table.assign(scanner="new").rename(columns=str.upper)
    assert api.register(model, api.load_for(model, table)).scanners == ["s0", "s1", "new"]


def test_pooled_scanners_stay_known_to_the_frozen_model(development):
    names = [f"small{index % 3}" for index in range(12)]
    cohort = with_columns(development, scanner=pd.Categorical([*names, *development.scanners[12:]]))
    assert not np.isnan(risks(api.fit(cohort, pool_small_scanners=True, outer_folds=2).model, cohort)).any()


def test_stored_summaries_are_exact_for_grades_and_missing_values(development, others):
    grade = pd.Series(np.arange(120.0) % 4).mask(lambda grade: grade.index < 3)
    model = api.fit(with_columns(development, age=grade), predictors="clinical", outer_folds=2).model
    result = api.validate(model, with_columns(others, age=grade.clip(1)))
    stored = next(row for row in result.characteristics if row.name == "age")
    assert stored == compare_groups("age", grade, grade.clip(1))


def test_blanks_that_were_merged_into_a_level_score_as_that_level():
    table = make_cohort().table
    table["stage"] = table.stage.mask(table.index < 15)
    cohort = api.load(table, outcome="event", merge={"stage:unknown|I": "I"})
    model = api.fit(cohort, predictors="clinical", outer_folds=2).model
    blank, filled = (
        api.predict(model, api.load_for(model, own)).risks for own in (table, table.fillna({"stage": "I"}))
    )
    assert blank.tolist() == filled.tolist()
