"""Sentences that the analyses' methods texts share. `[key]` cites a reference of the report."""

from radiomics_core.analyses.result import Population
from radiomics_core.analyses.settings import Publishing
from radiomics_core.base.settings import Control, Settings
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.models import MODELS
from radiomics_core.pipeline.eligibility import scanner_minimum
from radiomics_core.pipeline.recipe import Harmonising, Modelling, PreparationSettings, Thresholding
from radiomics_core.selection import SELECTORS
from radiomics_core.selection.settings import Screening


def preparation(settings: PreparationSettings, population: Population) -> str:
    clinical = (
        "A missing category was a level, and a missing clinical number took the median and an indicator."
    )
    if not population.features:
        return clinical
    faults = f"were missing in over {settings.max_missing:.0%} of patients"
    if settings.variation_filter:
        faults += (
            f", had an SD of at most {settings.min_variation:g} times their mean, or had one value in over "
            f"{settings.max_shared:.0%}"
        )
    return (
        f"Of {population.features} radiomic features, those that {faults} were set aside. The others were "
        f"{harmonisation(settings, population)} A missing feature took the median. {clinical}"
    )


def harmonisation(settings: Harmonising, population: Population) -> str:
    method = HARMONISERS[settings.harmonisation]
    text = method.description or f"harmonised by {HARMONISERS.labels[settings.harmonisation]}"
    text += f", keeping the effects of {', '.join(settings.covariates)}" if settings.covariates else ""
    text += f", with {settings.reference_scanner} as the reference" if settings.reference_scanner else ""
    text += f", except for {len(settings.exempt)} that were left as measured" if settings.exempt else ""
    if not population.scanners:
        return f"{text}, with all patients as one group."
    fate = "harmonised as one" if settings.pool_small_scanners else "left out"
    minimum = scanner_minimum(settings)
    return f"{text}. Scanners with under {minimum} patients were {fate}." if minimum > 1 else f"{text}."


def scoring(population: Population) -> str:
    text = (
        f"The event was that {population.outcome}. Every step that learns from data (filtering, harmonisation, "
        "imputation, selection, tuning and the cut-off) was refitted on each training set."
    )
    if len(population.scanners) > 1:
        text += " AUCs counted only pairs of patients who shared a scanner."
    if population.has_lesions:
        text += " Lesions were analysed, and those of one patient stayed together in every split, sample and shuffle."
    return text


def pipeline(settings: Modelling, name: str) -> str:
    text, chosen_by = model(settings, name), settings.selector_for(name)
    return text if chosen_by == "none" else f"{text}, with variables from {selector(settings, chosen_by)}"


def model(settings: Modelling, name: str) -> str:
    kind, own = MODELS[name], settings.of_model(name)
    details = [
        f"{control.label.lower()}: {_in_words(own[field], control)}"
        for field, control in own.controls().items()
    ]
    most = settings.group(Screening).max_screened or kind.max_screened
    if most and settings.selector_for(name) == "screen":
        details.append(f"on at most {most} screened features")
    text = kind.description or MODELS.labels[name]
    return f"{text} ({'; '.join(details)})" if details else text


def _in_words(value: object, control: Control) -> str:
    if value is None:
        return control.unset.lower()
    return ", ".join(value) or "none" if isinstance(value, tuple) else str(value)


def selector(settings: Settings, name: str) -> str:
    return (SELECTORS[name].description or SELECTORS.labels[name]).format_map(dict(settings))


def cutoff(settings: Thresholding) -> str:
    rule = (
        f"reached {settings.sensitivity:.0%} sensitivity"
        if settings.min_sensitivity
        else "maximised Youden's index"
    )
    return f"The cut-off {rule} on cross-validated or out-of-bag training scores (logistic regression: fitted ones)."


def published(settings: Publishing) -> str:
    if not settings.as_published:
        return ""
    return " Figures labelled 'as published' follow the original, optimistic procedure."
