"""The methods text, written from the settings that each result was really made with."""

import platform
import re
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from typing import Any

from radiomics_core import __version__
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.models import MODELS
from radiomics_core.pipeline.eligibility import scanner_minimum
from radiomics_core.pipeline.recipe import PREDICTORS, PreparationSettings
from radiomics_core.report.references import REFERENCES
from radiomics_core.selection import SELECTORS
from radiomics_core.views.blocks import Heading, Notes, Paragraph, View

_LIBRARIES = ["numpy", "scipy", "pandas", "numba", "scikit-learn", "statsmodels"]
_CITED = re.compile(rf"\[({'|'.join(REFERENCES)})\]")


def view(results: Sequence[Any]) -> View:
    """A paragraph that two analyses share stands once."""
    paragraphs = dict.fromkeys(text for result in results for text in _paragraphs(result) if text)
    seeds = sorted({result.settings.seed for result in results if hasattr(result.settings, "seed")})
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    seeded = f", with random seed {' and '.join(map(str, seeds))}" if seeds else ""
    python = platform.python_version()
    software = f"Analyses used Radiomics Workbench {__version__} (Python {python}, {libraries}){seeded}."
    cited = list(dict.fromkeys(key for text in paragraphs for key in _CITED.findall(text)))
    numbered = [_CITED.sub(lambda found: f"[{cited.index(found[1]) + 1}]", text) for text in paragraphs]
    references = Notes([f"[{number}] {REFERENCES[key]}" for number, key in enumerate(cited, 1)])
    return View("Methods", [*map(Paragraph, [*numbered, software]), Heading("References"), references])


def _paragraphs(result: Any) -> Iterator[str]:
    name, settings = result.analysis_name, result.settings
    if isinstance(settings, PreparationSettings):
        yield _preparation(settings, result.population)
    if name in _SCORING:
        yield _scoring(result.population)
    if name in _WRITERS:
        yield _WRITERS[name](result)


def _preparation(settings: PreparationSettings, population: Any) -> str:
    clinical = (
        "A missing category was a level, and a missing clinical number took the median and an indicator."
    )
    if not population.features:
        return clinical
    varied = (
        f", had an SD of at most {settings.min_variation:g} times their mean, or had one value in over "
        f"{settings.max_shared:.0%}"
    )
    text = (
        f"Of {population.features} radiomic features, those that were missing in over {settings.max_missing:.0%} of "
        f"patients{varied * settings.variation_filter} were set aside."
    )
    text += f" The others were {_harmonisation(settings, population)}"
    return f"{text} A missing feature took the median. {clinical}"


def _harmonisation(settings: Any, population: Any) -> str:
    method = HARMONISERS[settings.harmonisation]
    text = method.description or f"harmonised by {HARMONISERS.labels[settings.harmonisation]}"
    text += f", keeping the effects of {', '.join(settings.covariates)}" if settings.covariates else ""
    text += f", with {settings.reference_scanner} as the reference" if settings.reference_scanner else ""
    text += f", except for {len(settings.exempt)} that were left as measured" if settings.exempt else ""
    if not population.scanners:
        return f"{text}, with all patients as one group."
    fate = "harmonised as one" if settings.pool_small_scanners else "left out"
    minimum = scanner_minimum(settings)
    return f"{text}." + f" Scanners with under {minimum} patients were {fate}." * (minimum > 1)


def _scoring(population: Any) -> str:
    within = " AUCs counted only pairs of patients who shared a scanner." * (len(population.scanners) > 1)
    return (
        f"The event was that {population.outcome}. Every step that learns from data (filtering, harmonisation, "
        f"imputation, selection, tuning and the cut-off) was refitted on each training set.{within}"
    )


def _pipeline(settings: Any, model: str) -> str:
    selector = settings.selector_for(model)
    return _model(settings, model) + f", with variables from {_selector(settings, selector)}" * (
        selector != "none"
    )


def _model(settings: Any, name: str) -> str:
    model, controls = MODELS[name], settings.controls()
    own = [f"{controls[field].label.lower()}: {getattr(settings, field)}" for field in model.options.values()]
    most = settings.selector_for(name) == "screen" and (settings.max_screened or model.max_screened)
    own += [f"on at most {most} screened features"] * bool(most)
    return (model.description or MODELS.labels[name]) + f" ({'; '.join(own)})" * bool(own)


def _selector(settings: Any, name: str) -> str:
    return (SELECTORS[name].description or SELECTORS.labels[name]).format_map(dict(settings))


def _cutoff(settings: Any) -> str:
    rule = (
        f"reached {settings.sensitivity:.0%} sensitivity"
        if settings.min_sensitivity
        else "maximised Youden's index"
    )
    return f"The cut-off {rule} on cross-validated or out-of-bag training scores (logistic regression: fitted ones)."


def _published(settings: Any) -> str:
    return (
        " Figures labelled 'as published' follow the original, optimistic procedure." * settings.as_published
    )


def _baseline(result: Any) -> str:
    left_out = "".join(
        f" Left out, {count}: {reason[0].lower()}{reason[1:]}."
        for reason, count in result.population.exclusions
    )
    return f"The development cohort had {result.population.patients} patients.{left_out}"


def _harmonise(result: Any) -> str:
    if len(result.population.scanners) < 2:
        return ""
    return (
        "Differences between scanners were tested per feature, with Kruskal-Wallis tests at a Benjamini-Hochberg "
        f"false discovery rate of {result.settings.false_discovery_rate:.0%}, before and after the features were "
        f"{_harmonisation(result.settings, result.population)}"
    )


def _clearance(result: Any) -> str:
    settings = result.settings
    return (
        f"For clearance [chatterjee], patients were split into stratified halves {settings.half_splits} times. Rp was "
        f"the correlation, across features with |r| > {settings.min_correlation:g} with the outcome in the first half, "
        f"between their r in the two halves. Clearance took a mean Rp above {settings.min_rp:g}, a relative "
        f"uncertainty below {settings.max_uncertainty:g}, and p < {settings.significance:g} for the replicated "
        f"correlation against {settings.shuffles} outcomes shuffled within scanner."
    )


def _screen(result: Any) -> str:
    return f"Features were described on all development patients by {_selector(result.settings, 'screen')}."


def _select(result: Any) -> str:
    settings = result.settings
    predictors = PREDICTORS[settings.predictors].lower()
    text = f"The {predictors} predictors went into {_pipeline(settings, settings.model)}."
    text += f" The held-out AUC came from repeating this in {settings.outer_folds} outer folds." * bool(
        result.held_out
    )
    shuffles = len(result.chance_traces)
    return (
        text
        + f" The search was also run on {shuffles} shuffled outcomes." * bool(shuffles)
        + _published(settings)
    )


def _selectors(result: Any) -> str:
    settings = result.settings
    methods = "; ".join(_selector(settings, name) for name in ("csa", "forward", "backward"))
    return (
        "An RBF SVM, a neural network and logistic regression were compared under clonal selection. With the SVM's "
        f"parameters fixed, three selection methods were compared: {methods}. Each was repeated in "
        f"{settings.outer_folds} outer folds. {_cutoff(settings)}"
    )


def _lasso(result: Any) -> str:
    settings = result.settings
    rule = (
        "the largest within one standard error of the lowest" if settings.one_se else "that with the lowest"
    )
    return (
        f"A LASSO [friedman] was fitted on the {PREDICTORS[result.models[0].predictors].lower()} predictors, after "
        f"dropping one of each pair of features with |r| > {settings.lasso_correlation:g}. Its penalty was {rule} "
        f"10-fold binomial deviance. The whole pipeline was repeated on {settings.bootstraps} bootstrap samples, "
        f"and the out-of-bag AUC is the held-out one.{_published(settings)}"
    )


def _compare(result: Any) -> str:
    settings, count = result.settings, result.splits_done
    scheme = f"over {count} stratified splits with {settings.training_share:.0%} of patients for training"
    scheme = f"by {count}-fold cross-validation" if settings.folds else scheme
    scheme = f"by leaving out each of {count} scanners" if settings.by_scanner else scheme
    models = list(dict.fromkeys(settings.models))
    selectors = dict.fromkeys(_selector(settings, settings.selector_for(model)) for model in models)
    described = "; ".join(_model(settings, model) for model in models)
    contrast = result.contrast and (
        f" The contrast fixed in advance was {PREDICTORS[result.contrast[0]].lower()} against "
        f"{PREDICTORS[result.contrast[1]].lower()} predictors, in the first of these models."
    )
    return (
        f"These models were compared {scheme} [valkema]: {described}. Variables came from "
        f"{' or '.join(selectors)}. {_cutoff(settings)} Intervals and tests used the corrected "
        f"resampled t statistic [nadeau].{contrast or ''} Other tests had Holm's adjustment.{_published(settings)}"
    )


def _outcomes(result: Any) -> str:
    second = result.definitions[-1]
    parts = [_WRITERS[part.analysis_name](part) for _, part in second if part]
    return f"The analyses were repeated with the event that {second.compare.population.outcome}. {' '.join(parts)}"


def _fit(result: Any) -> str:
    settings = result.settings
    calibrated = "" if result.model.calibration == (0, 1) else ", and a logistic calibration of its scores"
    return (
        f"The final model was {_pipeline(settings, settings.model)}, fitted on all development patients. "
        f"{settings.outer_folds}-fold cross-validation gave its held-out AUC{calibrated}. {_cutoff(settings)}"
    )


def _validate(result: Any) -> str:
    scanners = (
        " New scanners took the pooled development statistics; figures labelled 'registered' took statistics from "
        "their own features instead."
    )
    compared = " Models were compared by DeLong's test, with Holm's adjustment."
    text = (
        f"{', '.join(model.name for model in result.models)}: applied without refitting to "
        f"{result.population.patients} patients, with the event that {result.population.outcome}. We report the AUC "
        "with DeLong's interval [delong], the cross-table at the model's own cut-off with Wilson intervals, "
        "calibration-in-the-large, the calibration slope, the Brier score, and a decision curve [vickers]."
    )
    return (
        text
        + scanners * any(model.new_scanners for model in result.models)
        + compared * bool(result.differences)
    )


_SCORING = {"select", "selectors", "lasso", "compare", "outcomes", "fit"}
_WRITERS: dict[str, Callable[[Any], str]] = {
    "baseline": _baseline,
    "harmonise": _harmonise,
    "clearance": _clearance,
    "screen": _screen,
    "select": _select,
    "selectors": _selectors,
    "lasso": _lasso,
    "compare": _compare,
    "outcomes": _outcomes,
    "fit": _fit,
    "validate": _validate,
}
