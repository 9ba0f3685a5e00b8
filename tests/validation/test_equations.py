"""Every linear model's risks follow from the numbers that it prints."""

import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from radiomics_core import api
from radiomics_core.base.tables import as_text, to_csv
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.models import MODELS
from radiomics_core.models.linear import LinearModel
from radiomics_core.pipeline.frozen.explaining import nomogram
from radiomics_core.pipeline.frozen.matching import match
from radiomics_core.pipeline.frozen.stating import equation_of
from radiomics_core.pipeline.frozen.updating import recalibrated
from radiomics_core.pipeline.recipe import Matching
from radiomics_core.selection import SELECTORS
from radiomics_core.views.blocks import Table
from tests.made_up import make_cohort, with_columns, with_roles
from tests.validation import by_hand
from tests.validation.make_sample_models import SAMPLES

LINEAR = [name for name in MODELS.labels if issubclass(MODELS[name], LinearModel)]
COMBAT = {"harmonisation": "combat", "covariates": ("age", "stage")}
SPLITS = {"selector": "backward", "median_splits": True, "p_enter": 0.5, "p_stay": 0.5}
SETTINGS = [
    *({"model": model, "harmonisation": name} for model in LINEAR for name in HARMONISERS.labels),
    *({"model": model, "exempt": ("f01",)} | COMBAT for model in LINEAR),
    *({"model": "logistic", "harmonisation": name} | SPLITS for name in HARMONISERS.labels),
    *(
        {"model": "logistic", "selector": name, "population": 6, "generations": 2}
        for name in SELECTORS.labels
    ),
    {"model": "rad-score"} | SPLITS | COMBAT,
    {"model": "logistic", "predictors": "radiomic", "reference_scanner": "s1"} | COMBAT,
    {"model": "logistic", "predictors": "radiomic", "min_auc": 0.9},
    {"model": "rad-score", "rad_score_terms": 3},
    {"model": "rad-score", "predictors": "clinical+volume"},
]


def awkward(seed=0, features=8):
    """Missing values everywhere, and clinical variables that act on both the outcome and the features."""
    cohort, rng = make_cohort(151, features, (0.4, 0.5, 0.3), 1.0, seed, 0.04), np.random.default_rng(seed)
    table = cohort.table
    event = (table.event == "yes").to_numpy()
    age = (table.age + 8 * event).round()

    def best_when_split():
        latent = pd.Series(1.5 * event + rng.normal(size=151))
        return 3.0 * (latent > latent.groupby(table.scanner).transform("median")) - event + rng.random(151)

    return with_columns(
        with_roles(cohort, clinical=("age", "dose", "stage")),
        f02=best_when_split(),
        dose=best_when_split(),
        age=age.mask(rng.random(151) < 0.1),
        stage=table.stage.mask(event & (rng.random(151) < 0.4), "III").mask(rng.random(151) < 0.1),
        volume=(table.volume * (1 + 2 * event)).mask(rng.random(151) < 0.1),
        f00=table.f00 + age / 20,
    )


@pytest.fixture(scope="module")
def cohort():
    return awkward()


def fit(cohort, **settings):
    return api.fit(cohort, outer_folds=2, **settings)


def download(source):
    return by_hand.read(to_csv(api.equation(source)))


def rebuilt(rows, cohort):
    return [
        by_hand.risk(rows, patient, patient.get("scanner")) for patient in cohort.table.to_dict("records")
    ]


def risks(model, cohort):
    return api.predict(model, cohort, pooled_statistics=True).risks


def tables(view):
    return {block.title: block.frame for block in view.blocks if isinstance(block, Table)}


@pytest.mark.parametrize("settings", SETTINGS, ids=lambda settings: " ".join(map(str, settings.values())))
def test_the_download_gives_every_risk(cohort, settings):
    model = fit(cohort, **settings).model
    rows, others = download(model), awkward(seed=1)
    others = with_columns(others, scanner=others.table.scanner.cat.rename_categories({"s2": "new"}))
    for patients in cohort, others:
        np.testing.assert_allclose(rebuilt(rows, patients), risks(model, patients), atol=1e-7)

    patient, scanner, risk = by_hand.example(rows)
    assert by_hand.risk(rows, patient, scanner) == pytest.approx(risk)
    assert model.risks(pd.DataFrame([patient]), pd.Series([scanner])) == pytest.approx([risk])


@pytest.mark.parametrize("harmonisation", HARMONISERS.labels)
def test_those_settings_split_a_feature_and_a_clinical_number(cohort, harmonisation):
    split = api.equation(fit(cohort, model="logistic", harmonisation=harmonisation, **SPLITS))
    assert {"dose", "f02"} <= set(split.dropna(subset="1 if above").Variable)


def test_those_settings_reach_every_step(cohort):
    columns = set(api.equation(fit(cohort, model="rad-score", **COMBAT).model))
    assert {
        "Add per age: missing (s0)",
        "Add per stage: unknown (s2)",
        "Log shift",
        "Add if missing",
    } <= columns


@pytest.mark.parametrize("model", LINEAR)
def test_pooled_scanners_one_scanner_and_a_volume_below_zero(cohort, model):
    names = cohort.table.scanner.astype("str").mask(cohort.table.index < 12, pd.Series(["a", "b"] * 6))
    for patients in (
        with_columns(cohort, scanner=names.astype("category")),
        with_roles(cohort, scanner=None),
        with_columns(cohort, volume=cohort.table.volume - 1),
    ):
        frozen = fit(patients, model=model, pool_small_scanners=True).model
        np.testing.assert_allclose(rebuilt(download(frozen), patients), risks(frozen, patients), atol=1e-7)


@pytest.mark.parametrize("predictors", ["radiomic", "combined"])
def test_a_volume_that_is_a_feature_and_a_covariate(cohort, predictors):
    cohort = with_roles(cohort, radiomic=(*cohort.roles.radiomic, "volume"))
    model = fit(cohort, predictors=predictors, harmonisation="combat", covariates=("volume",)).model
    np.testing.assert_allclose(rebuilt(download(model), cohort), risks(model, cohort), atol=1e-7)


@pytest.mark.parametrize("harmonisation", HARMONISERS.labels)
def test_registered_and_recalibrated_models(cohort, harmonisation):
    others = with_columns(awkward(seed=2), scanner=pd.Categorical(["new"] * 151))
    model = recalibrated(fit(cohort, harmonisation=harmonisation).model, 0.3, 0.7, [])
    if harmonisation != "none":
        model = api.register(model, others)
    np.testing.assert_allclose(rebuilt(download(model), others), risks(model, others), atol=1e-7)


def test_a_typed_in_formula(cohort):
    terms = [
        {"variable": "age", "coefficient": 1.5, "minimum": 30, "maximum": 90},
        {"variable": "f00", "coefficient": -0.2},
        {"variable": "stage", "level": "III", "coefficient": 0.7},
    ]
    model, complete = api.formula("Paper", -1, terms), make_cohort()
    table = complete.table
    expected = expit(-1 + 1.5 * (table.age - 30) / 60 - 0.2 * table.f00 + 0.7 * (table.stage == "III"))
    np.testing.assert_allclose(rebuilt(download(model), complete), expected)


@pytest.mark.parametrize("name", ["format-1", "format-1-more"])
def test_released_model_files(name, tmp_path):
    shutil.unpack_archive(SAMPLES / f"{name}.zip", tmp_path)
    file, checked = next(tmp_path.glob("patients.csv"), tmp_path / "cohort.csv"), 0
    for index, expected in enumerate(json.loads((tmp_path / "risks.json").read_text())):
        model = api.load_model(tmp_path / f"model-{index}.json")
        if model.is_linear:
            rows, matched = download(model), match(model, api.load_for(model, file), Matching())
            for row in np.flatnonzero(np.isfinite(expected)):
                risk = by_hand.risk(rows, matched.values.iloc[row], matched.scanners.iloc[row])
                assert risk == pytest.approx(expected[row], abs=1e-7)
                checked += 1
    assert checked


def test_a_model_that_is_not_linear_says_so(cohort):
    with pytest.raises(api.InputError, match="no equation"):
        api.equation(fit(cohort, model="naive-bayes").model)


def from_the_page(view, prefix=""):
    """The short tables, as rounded for print, put together in the form of the download."""
    printed = {title.lower().removeprefix(prefix): as_text(frame) for title, frame in tables(view).items()}
    intercept, *rows = by_hand.read(to_csv(printed["equation"]))
    for title in printed.keys() & {"equation's first step: scaling", "equation's normal scores"}:
        for step in by_hand.read(to_csv(printed[title])):
            on = f" ({step.pop('Scanner')})" if "Scanner" in step else ""
            own = next(row for row in rows if row["Variable"] == step["Variable"])
            own |= {column + on: cell for column, cell in step.items()}
    covariates = [row | {"Part": "Covariate"} for row in rows]
    return [intercept | {"Part": "Intercept"}, *(row | {"Part": "Variable"} for row in rows), *covariates]


@pytest.mark.parametrize(
    "settings", [*({"harmonisation": name} for name in HARMONISERS.labels), COMBAT], ids=str
)
def test_the_lasso_and_selection_pages_lead_to_the_frozen_models_risks(cohort, settings):
    lasso = api.lasso(cohort, bootstraps=0, **settings)
    chosen = api.select(cohort, model="logistic", selector="screen", search_only=True, **settings)
    for result, model, prefix in (lasso, "lasso", "combined: "), (chosen, "logistic", ""):
        expected = risks(fit(cohort, model=model, **settings).model, cohort)
        np.testing.assert_allclose(rebuilt(download(result), cohort), expected, atol=1e-7)
        np.testing.assert_allclose(
            rebuilt(from_the_page(api.view_of(result), prefix), cohort), expected, atol=1e-4
        )
        assert type(result).model_validate_json(result.model_dump_json()).equation == result.equation
    as_json = json.loads(json.dumps(lasso.summary()))["equation"]
    assert rebuilt(as_json, cohort) == pytest.approx(rebuilt(download(lasso), cohort))


def test_a_short_rad_score_is_whole_on_the_page():
    cohort = make_cohort(200, 40, effect=0.4, missing=0.03)
    result = fit(cohort, rad_score_terms=5)
    view = api.view_of(result)
    assert tables(view)["Rad-score formula"].iloc[0, 0].count("×") == 5
    np.testing.assert_allclose(rebuilt(from_the_page(view), cohort), risks(result.model, cohort), atol=1e-4)
    adds = tables(view)["Worked example, on a made-up patient"].Adds
    assert adds[1:-2].astype(float).sum() == pytest.approx(float(adds.iloc[-2]), abs=1e-4)


def test_a_dense_rad_score_is_abridged_on_the_page_and_whole_in_the_workbook():
    cohort = awkward(features=100)
    result = fit(cohort)
    shown = {
        block.title: block.frame
        for block in api.view_of(result).blocks
        if getattr(block, "folded", 1) is False
    }
    assert max(map(len, shown.values())) < 25
    assert {"f00", "f01"} <= set(shown["Equation"].Variable) & set(shown["Variables"].Variable)
    sheets = pd.read_excel(io.BytesIO(api.report(result).workbook()), sheet_name=None, engine="openpyxl")
    sheet = next(frame for name, frame in sheets.items() if "whole equation" in name)
    rows = by_hand.read(sheet.to_csv(index=False).encode())[:-2]
    np.testing.assert_allclose(rebuilt(rows, cohort), risks(result.model, cohort), atol=1e-7)


@pytest.mark.parametrize(
    "settings",
    [
        {"model": "logistic"} | COMBAT,
        {"model": "logistic"} | SPLITS,
        {"model": "svm-linear", "harmonisation": "normal-scores"},
        {"rad_score_terms": 3},
        {"rad_score_terms": 3} | COMBAT,
        {},
    ],
    ids=str,
)
def test_the_nomogram_gives_the_models_risk(settings):
    model = recalibrated(fit(awkward(features=30), **settings).model, 0.2, 0.8, [])
    chart, rows = nomogram(equation_of(model), model.inputs, "s0"), download(model)
    rng, is_level = np.random.default_rng(0), {item.name for item in model.inputs if item.levels}
    assert chart.has_rad_score == (settings in ({}, {"rad_score_terms": 3} | COMBAT))
    for _ in range(10):
        patient, points = by_hand.example(rows)[0], {}
        for scale in chart.scales:
            tick = rng.integers(len(scale.labels))
            label, points[scale.name] = scale.labels[tick], scale.points[tick]
            if scale.name in is_level:
                patient[scale.name] = label
            else:
                beyond = {"up": -0.01, "above": 0.01}.get(label.split()[0], 0)
                patient[scale.name] = float(label.split()[-1]) + beyond
        if chart.has_rad_score:
            covariates, axis = by_hand.covariates_of(rows, patient), chart.scales[-1]
            features = [row for row in rows if row["Part"] == "Rad-score"]
            score = sum(by_hand.term(row, patient[row["Variable"]], "s0", covariates) for row in features)
            points["Rad-score"] = np.interp(score, np.array(axis.labels, float), axis.points)
        risk = expit(chart.lowest + sum(points.values()) * chart.per_point)
        assert model.risks(pd.DataFrame([patient]), pd.Series(["s0"])) == pytest.approx([risk])


def test_the_head_and_neck_nomogram_rises_with_stage(shared):
    cohort = api.load(
        shared / "data/cohorts/head_neck_opc_hn1_ct.csv", outcome="death_3y", external={"split": "external"}
    )
    points = tables(api.view_of(fit(cohort)))["The nomogram's points for every level"]
    t_stage = points[points.Variable == "t_stage"].set_index("Value").Points
    assert t_stage["T1"] < t_stage["T2"] < t_stage["T3"] < t_stage["T4"]
    assert points.Variable.nunique() < 12


def tiny_groups(cohort):
    table, first = cohort.table, cohort.table.index == 0
    lone = with_columns(cohort, scanner=table.scanner.cat.add_categories("lone").mask(first, "lone"))
    measured_twice = table.f00.mask((table.scanner == "s0") & (table.index > 3))
    rare_level = table.stage.cat.add_categories("IV").mask(first, "IV")
    return [
        (lone, {"min_patients": 1}),
        (with_columns(cohort, f00=measured_twice), {"max_missing": 0.5}),
        (with_columns(cohort, stage=rare_level), COMBAT),
    ]


@pytest.mark.parametrize(
    "analyse", [fit, lambda *given, **settings: api.lasso(*given, bootstraps=0, **settings)]
)
def test_an_equation_that_would_give_patients_away_is_not_shared(cohort, analyse):
    def shared_columns(view):
        return " ".join(column for frame in tables(view).values() for column in frame)

    assert "Subtract" in shared_columns(api.view_of(analyse(cohort)).public())
    for patients, settings in tiny_groups(cohort):
        result = analyse(patients, **settings)
        view = api.view_of(result)
        assert "Subtract" in shared_columns(view)
        assert "Subtract" not in shared_columns(view.public())
        assert not any("omogram" in getattr(block, "title", "") for block in view.public().blocks)
        assert "give their values away" in api.report(result).html()


def test_no_knot_and_no_example_is_a_patients_own():
    cohort = make_cohort(66, rates=(0.4, 0.4, 0.4))
    rows = download(fit(cohort, harmonisation="normal-scores").model)
    patient = by_hand.example(rows)[0]
    for row in rows:
        if row["Part"] == "Rad-score":
            knots = json.loads(row["Measured knots (s0)"])
            assert len(knots) <= 22 // 5
            printed, measured = [*knots, patient[row["Variable"]]], cohort.table[row["Variable"]]
            assert not np.isclose(np.c_[printed], measured, rtol=1e-8).any()


def test_rad_score_odds_ratios_are_in_the_units_that_they_name(cohort):
    result = fit(cohort, harmonisation="combat")
    terms, rows = {term.column: term for term in result.terms}, download(result.model)
    own = {row.get("Variable"): row for row in rows}
    assert "normal score" in terms["f00"].unit
    assert terms["f00"].coefficient == pytest.approx(float(own["f00"]["Coefficient"]))
    shift = float(own["volume"]["Log shift"])
    small, doubled = (by_hand.term(own["volume"], size * shift - shift, "", {}) for size in (2, 4))
    assert terms["volume"].unit == f"per doubling of (value + {shift:g})"
    assert terms["volume"].coefficient == pytest.approx(doubled - small)
