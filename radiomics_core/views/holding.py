"""A validation's answers: does the model hold, and does it beat its own baseline?"""

import math

from radiomics_core.analyses.validate import ValidateResult
from radiomics_core.analyses.validated import USEFUL_GAIN, Validated
from radiomics_core.base.phrases import counted
from radiomics_core.evaluation.differences import Estimate
from radiomics_core.pipeline.recipe import PREDICTORS
from radiomics_core.targets.binary.tolerances import Checks
from radiomics_core.views import wording
from radiomics_core.views.blocks import Table, Verdict

ANSWERS = {"holds": "Holds", "does-not-hold": "Does not hold", "inconclusive": "Too few patients to tell"}
USUALLY_ENOUGH = 200
_MEASURES = ("AUC", "calibration-in-the-large", "calibration slope")


def verdicts(result: ValidateResult, model: Validated) -> list[Verdict]:
    checks = model.checks(model.headline)
    name = f"{model.name}, with its new scanners registered," if model.is_registered else model.name
    figures = "; ".join(
        f"{measure} {_bare(check.estimate)}" for measure, check in zip(_MEASURES, checks, strict=True)
    )
    details = f" ({figures}).{wording.rests_on(model.leading)}"
    if result.overlap_was_scored:
        own = f"On {result.population}, {name} was not validated, only applied to its own patients"
        return [Verdict(own + details, "caution")]
    if checks.answer == "holds":
        fine = "it separates the outcomes, and its AUC and its risks are within the tolerances"
        verdict = Verdict(f"On {result.population}, {name} holds: {fine}{details}", "good")
    elif checks.answer == "does-not-hold":
        verdict = Verdict(
            f"On {result.population}, {name} does not hold: {_faults(checks)}{details}", "caution"
        )
    else:
        unsettled = [m for m, check in zip(_MEASURES, checks, strict=True) if check.answer != "holds"]
        verdict = Verdict(
            f"Too few patients to tell: on {result.population}, {name} is shown neither to meet nor to miss the "
            f"tolerance for its {' or its '.join(unsettled)}{details}{_patients_needed(result)}"
        )
    return [verdict, *_against_baseline(result, model)]


def tolerances_table(result: ValidateResult) -> Table:
    rows: list[list[object]] = [
        [
            model.name,
            measure[0].upper() + measure[1:],
            wording.with_range(check.estimate),
            *(f"{low:.2f} to {high:.2f}" for low, high in check.tolerance),
            ANSWERS[check.answer],
        ]
        for model in result.models
        for measure, check in zip(_MEASURES, model.checks(model.headline), strict=True)
    ]
    columns = ["Model", "Measure", "Figure (95% interval)", "Tolerance", "Limits for the interval", "Answer"]
    caption = (
        "A model holds when each figure is within its tolerance and each interval within its limits. It does not "
        "hold when an interval lies wholly outside a tolerance."
    )
    return Table("Tolerances", wording.frame(columns, rows), caption)


def _faults(checks: Checks) -> str:
    shown = {
        "too low": checks.in_the_large.is_too_high,
        "too high": checks.in_the_large.is_too_low,
        "too extreme": checks.slope.is_too_low,
        "too timid": checks.slope.is_too_high,
    }
    faults = []
    if checks.auc.is_too_low:
        faults.append(f"its AUC is below the {checks.auc.tolerance.accepted[0]:.2f} that is asked of it")
    if risks := [fault for fault, is_shown in shown.items() if is_shown]:
        faults.append(f"its risks are {' and '.join(risks)}")
    return ", and ".join(faults)


def _patients_needed(result: ValidateResult) -> str:
    rarer = result.population.information
    if rarer >= USUALLY_ENOUGH:
        return ""
    return f" It takes about {USUALLY_ENOUGH} patients with the rarer outcome, and there are {rarer}."


def _against_baseline(result: ValidateResult, model: Validated) -> list[Verdict]:
    if (baseline := model.baseline) is None:
        return []
    gain, own = baseline.gain, f"its own baseline ({PREDICTORS[baseline.predictors].lower()})"
    small = f", though by less than {USEFUL_GAIN}" if gain.high < USEFUL_GAIN else ""
    answer = {
        "adds": f"{model.name} beats {own}{small}",
        "no-useful-gain": f"{model.name} does worse than {own}"
        if gain.high < 0
        else f"{model.name} does not beat {own} by a useful {USEFUL_GAIN}",
        "inconclusive": f"Too few patients to tell whether {model.name} beats {own}",
    }[baseline.verdict]
    return [
        Verdict(
            f"{answer}: on {counted(baseline.rows, result.population.unit)} the baseline's AUC is "
            f"{baseline.auc.value:.2f}, and the gain {wording.with_interval(gain, '+z.3f')}, "
            f"{wording.p_phrase(gain.p_value)}.",
            "good" if baseline.verdict == "adds" else "neutral",
        )
    ]


def _bare(estimate: Estimate) -> str:
    if math.isnan(estimate.value):
        return "not defined"
    return f"{estimate.value:.2f}, 95% interval {estimate.low:.2f} to {estimate.high:.2f}"
