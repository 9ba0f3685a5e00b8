"""Ways to take scanner effects out of radiomic features. A new one needs its file and a line here."""

from typing import TYPE_CHECKING

from radiomics_core.base.registry import Listed, Registry

if TYPE_CHECKING:
    from radiomics_core.harmonise.harmoniser import Harmoniser

HARMONISERS: "Registry[Harmoniser]" = Registry(
    __name__,
    {
        "standardise": Listed("Per-scanner standardisation", "standardise:Standardise"),
        "combat": Listed("ComBat", "combat:ComBat"),
        "combat-nonparametric": Listed("ComBat, non-parametric", "combat:NonParametricComBat"),
        "normal-scores": Listed("Per-scanner normal scores", "normal_scores:NormalScores"),
        "none": Listed("No harmonisation", "unchanged:Unchanged"),
    },
)
