"""Harmonisation."""

from radiomics_core.analyses import harmonise
from radiomics_core.analyses.harmonise import HarmoniseResult
from radiomics_core.catalogue import prose
from radiomics_core.catalogue.analysis import Code
from radiomics_core.views.harmonise import view


def methods(result: HarmoniseResult) -> str:
    if len(result.population.scanners) < 2:
        return ""
    return (
        "Differences between scanners were tested per feature, with Kruskal-Wallis tests at a Benjamini-Hochberg "
        f"false discovery rate of {result.settings.false_discovery_rate:.0%}, before and after the features were "
        f"{prose.harmonisation(result.settings, result.population)}"
    )


CODE = Code(HarmoniseResult, harmonise.run, view, methods)
