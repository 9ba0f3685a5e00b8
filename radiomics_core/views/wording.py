"""Phrases and number formats that views share."""

import math

import pandas as pd

from radiomics_core.analyses.result import Population, Result
from radiomics_core.base.phrases import counted
from radiomics_core.evaluation.differences import Estimate
from radiomics_core.evaluation.performance import Spread
from radiomics_core.views.blocks import Notes

AUC_HELP = (
    "The chance that a patient with the event scores higher than one without: 0.5 is guessing, 1 is perfect."
)
HELD_OUT_HELP = f"On patients that no step of the model has seen. {AUC_HELP}"
OVERALL_HELP = (
    "Also counts pairs of patients from different scanners, so a model can gain by recognising the hospital."
)
PUBLISHED_HELP = (
    "The published procedure learns from the patients that it is scored on. Use it only to match a paper."
)


RESEARCH_ONLY = "For research only: this is not a medical device, and no basis for a patient's care."


def number(value: float | None, decimals: int = 2) -> str:
    return "not defined" if value is None or not math.isfinite(value) else f"{value:.{decimals}f}"


def odds_ratio(log_odds: float) -> str:
    """With enough digits to tell it from 1, which a ratio per cubic millimetre needs."""
    digits = 3 if abs(log_odds) > 0.1 or not log_odds else min(15, 2 - math.floor(math.log10(abs(log_odds))))
    return f"{math.exp(min(log_odds, 700)):#.{digits}g}".rstrip(".")


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def p_phrase(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def with_range(figure: Estimate | Spread, style: str = ".2f") -> str:
    """A value and its interval or spread, for a table cell."""
    value, low, high = figure[:3]
    if math.isnan(value):
        return "not defined"
    return f"{value:{style}} ({low:{style}} to {high:{style}})" if math.isfinite(low) else f"{value:{style}}"


def with_interval(estimate: Estimate, style: str = ".2f") -> str:
    return with_range(estimate, style).replace("(", "(95% interval ")


def auc_kind(population: Population) -> str:
    within = " AUCs count only pairs of patients who share a scanner, so that recognising the hospital earns nothing."
    return within if len(population.scanners) > 1 else ""


def notes(result: Result, *more: str) -> Notes:
    """Who was analysed, who was not, and what else the reader should know."""
    population = result.population
    events = f", {population.events:,} with the event ({population.outcome})" if population.outcome else ""
    synthetic = ["Synthetic demo data: these are not real patients."] if population.synthetic else []
    left_out = [f"{counted(count, 'patient')} left out. {reason}." for reason, count in population.exclusions]
    return Notes(
        [
            *synthetic,
            f"{counted(population.patients, 'patient')} analysed{events}.",
            *left_out,
            *result.notes,
            *more,
        ]
    )


def frame(columns: list[str], rows: list[list[object]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=columns)
