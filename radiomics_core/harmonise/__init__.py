"""Ways to take scanner effects out of radiomic features. A new one needs its file and a line here."""

from typing import TYPE_CHECKING

from radiomics_core.base.registry import Registry

if TYPE_CHECKING:
    from radiomics_core.harmonise.harmoniser import Harmoniser

HARMONISERS: "Registry[Harmoniser]" = Registry(
    __name__,
    {
        "standardise": ("Per-scanner standardisation", "standardise:Standardise"),
        "combat": ("ComBat", "combat:ComBat"),
        "combat-nonparametric": ("ComBat, non-parametric", "combat:NonParametricComBat"),
        "none": ("No harmonisation", "unchanged:Unchanged"),
    },
)
