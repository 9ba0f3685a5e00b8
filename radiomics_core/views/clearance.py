"""Is there any reproducible signal?"""

from functools import partial

import pandas as pd

from radiomics_core.analyses.clearance import ClearanceResult
from radiomics_core.base.arrays import Floats
from radiomics_core.figures import clearance as figures
from radiomics_core.views import wording
from radiomics_core.views.blocks import Chart, Fact, Facts, Table, Verdict, View


def view(result: ClearanceResult, split: int = 1) -> View:
    missing = len(result.rp) - len(result.known_rp)
    without_rp = [
        f"{missing} of {len(result.rp)} splits had under three features above the threshold, and so no Rp."
    ]
    per_split = {
        "Split": range(1, len(result.rp) + 1),
        "Features": result.features_per_split.astype(int),
        "Rp": result.rp,
    }
    return View(
        "Clearance",
        [
            verdict(result),
            _facts(result),
            Chart(
                "Agreement between random halves of the patients",
                partial(figures.rp_histogram, result),
                "Each split finds the features that correlate with the outcome in one half, and asks whether they "
                "do so in the other. Rp is 1 when the halves agree fully.",
            ),
            Chart(
                "How much of a correlation is lost",
                partial(figures.uncertainty_histogram, result),
                half_width=True,
            ),
            Chart("Features per split", partial(figures.count_histogram, result), half_width=True),
            Chart(f"The two halves of split {split}", partial(figures.halves_scatter, result, split - 1)),
            Table("Every split", pd.DataFrame(per_split), folded=True),
            wording.notes(result, *(without_rp if missing else [])),
        ],
    )


def verdict(result: ClearanceResult) -> Verdict:
    chance = wording.p_phrase(result.p_value)
    if result.cleared:
        return Verdict(
            "Cleared: correlations with the outcome that show in one half of the patients return in the other half "
            f"(mean Rp {result.mean_rp:.2f}), more than chance would give ({chance})."
            f"{wording.rests_on(result.leading)}",
            "good",
        )
    if result.meets_published_rule:
        return Verdict(
            f"Signal not shown. The published rule is met (mean Rp {result.mean_rp:.2f}), but shuffled outcomes do "
            f"about as well ({chance}).",
            "caution",
        )
    if result.beats_chance:
        return Verdict(
            f"Not cleared, but there is a sign of signal: correlations return more than chance would give ({chance}). "
            f"The published rule is not met: {_why_not(result)}.{wording.rests_on(result.leading)}",
            "neutral",
        )
    return Verdict(
        f"Signal not shown: {_why_not(result)}, and shuffled outcomes do about as well ({chance}). "
        "This does not prove that there is none, and you can go on.",
        "caution",
    )


def _why_not(result: ClearanceResult) -> str:
    settings, rp = result.settings, result.mean_rp
    if rp is None:
        return f"too few features reach a correlation of {settings.min_correlation:g}"
    if rp < 0:
        return (
            f"the halves disagree (mean Rp {rp:.2f}), at which the published advice is to avoid this modality"
        )
    if rp <= settings.min_rp:
        return f"agreement is weak (mean Rp {rp:.2f}, where above {settings.min_rp:g} is needed)"
    return f"the relative uncertainty ({result.relative_uncertainty:.2f}) is not below {settings.max_uncertainty:g}"


def _facts(result: ClearanceResult) -> Facts:
    return Facts(
        [
            Fact(
                "Mean Rp (SD)",
                "not defined" if result.mean_rp is None else _mean_and_sd(result.known_rp),
                "The correlation, across features, between their correlations with the outcome in the two halves.",
            ),
            Fact(
                "Relative uncertainty (SD)",
                _mean_and_sd(result.uncertainties),
                "The share of a correlation that is lost in the second half.",
            ),
            Fact(
                "Replicated correlation",
                wording.number(result.replicated_correlation),
                "The mean correlation in the second half, in the direction that the first half found.",
            ),
            Fact(
                "p against chance",
                wording.p_value(result.p_value),
                f"From {result.settings.shuffles} shuffled outcomes.",
            ),
            Fact("Features tested", f"{len(result.features):,}"),
        ]
    )


def _mean_and_sd(values: Floats) -> str:
    return f"{values.mean():.2f} ({values.std(ddof=1):.2f})" if len(values) > 1 else "not defined"
