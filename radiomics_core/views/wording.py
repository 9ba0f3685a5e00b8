"""Phrases and number formats that views share."""

import math

import pandas as pd

from radiomics_core.analyses.result import Result
from radiomics_core.base.phrases import counted, listed
from radiomics_core.evaluation.differences import Estimate
from radiomics_core.evaluation.performance import Performance, Spread
from radiomics_core.views.blocks import Notes

OVERALL_HELP = (
    "Also counts pairs of patients from different scanners, so a model can gain by recognising the hospital."
)
PUBLISHED_HELP = (
    "The published procedure learns from the patients that it is scored on. Use it only to match a paper."
)

SYNTHETIC = "Synthetic demo data: these are not real patients."
LESIONS = (
    "A patient's lesions stay together in every split, sample and shuffle, and intervals allow for them."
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


def held_out_help(result: Result) -> str:
    return f"On patients that no step of the model has seen. {result.kind.concordance_help}"


def within_scanner(result: Result) -> str:
    why = "so that recognising the hospital earns nothing"
    within = f" {result.measure}s count only pairs of patients who share a scanner, {why}."
    return within if len(result.population.scanners) > 1 else ""


def rates(result: Result, performance: Performance) -> dict[str, str]:
    """The held-out ones, by label."""
    kind = result.kind
    return {kind.rates[rate]: f"{performance.held_out(rate).value:.0%}" for rate in kind.headline_rates}


def rests_on(leading: list[str]) -> str:
    return f" It rests most on {listed(leading)}." if leading else ""


def notes(result: Result, *more: str) -> Notes:
    """Who was analysed, who was not, and what else the reader should know."""
    population = result.population
    events = f", {population.events:,} with the event ({population.outcome})" if population.outcome else ""
    synthetic = [SYNTHETIC] if population.synthetic else []
    left_out = [
        f"{counted(count, population.unit)} left out. {reason}." for reason, count in population.exclusions
    ]
    return Notes(
        [
            *synthetic,
            f"{population} analysed{events}.",
            *([LESIONS] if population.has_lesions else []),
            *left_out,
            *result.notes,
            *more,
        ]
    )


def frame(columns: list[str], rows: list[list[object]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=columns)
