"""Which features pass the univariable screen?"""

from functools import partial

from radiomics_core.analyses.screen import Screened, ScreenResult
from radiomics_core.figures import selection as figures
from radiomics_core.views import wording
from radiomics_core.views.blocks import Chart, Table, Verdict, View


def view(result: ScreenResult) -> View:
    limit = result.settings.min_auc
    passed = sum(row.median_auc > limit for row in result.features)
    text = (
        f"{passed} of {len(result.features)} features have a median {result.measure} above {limit:g}, and "
        f"{len(result.selected)} of them remain after dropping those that repeat a better one."
        if passed
        else f"No feature has a median {result.measure} above {limit:g}, so a model would have no radiomic features."
    )
    kept: list[list[object]] = [[row.feature, row.median_auc] for row in result.features if row.kept]
    every: list[list[object]] = [[row.feature, row.median_auc, _fate(row, limit)] for row in result.features]
    every += [[feature, None, f"Set aside as {reason}"] for feature, reason in result.set_aside.items()]
    dropped: list[list[object]] = [
        [row.feature, row.median_auc, row.displaced_by, row.correlation]
        for row in result.features
        if row.displaced_by
    ]
    pairs = (
        " They count only pairs of patients who share a scanner."
        if len(result.population.scanners) > 1
        else ""
    )
    return View(
        "Univariable screen",
        [
            Verdict(text, "neutral" if passed else "caution"),
            Chart(
                f"Each feature's own {result.measure}",
                partial(figures.median_aucs, result),
                f"These {result.measure}s picked the features, so they flatter them.{pairs} "
                "Model comparison repeats the screen inside every split for an honest figure.",
            ),
            Table("Features kept", wording.frame(["Feature", f"Median {result.measure}"], kept)),
            Table(
                "Dropped by the correlation step",
                wording.frame(
                    ["Feature", f"Median {result.measure}", "Repeats this better feature", "Correlation"],
                    dropped,
                ),
                folded=True,
            ),
            Table(
                "Every feature",
                wording.frame(["Feature", f"Median {result.measure}", "Result"], every),
                folded=True,
            ),
            wording.notes(result),
        ],
    )


def _fate(row: Screened, limit: float) -> str:
    if row.kept:
        return "Kept"
    if row.displaced_by:
        return f"Repeats {row.displaced_by} (r = {row.correlation:.2f})"
    return "Past the number allowed" if row.median_auc > limit else "AUC too low"
