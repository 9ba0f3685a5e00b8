"""Ways to choose variables, and the clearance test. A new selector needs its file and a line here."""

from typing import TYPE_CHECKING

from radiomics_core.base.registry import Listed, Registry
from radiomics_core.selection.settings import Cloning, Eliminating, Screening, Searching

if TYPE_CHECKING:
    from radiomics_core.selection.selector import Selector

SELECTORS: "Registry[Selector]" = Registry(
    __name__,
    {
        "csa": Listed("Clonal selection (CSA)", "csa:ClonalSelection", Cloning),
        "screen": Listed("Univariable screen", "screen:Screen", Screening),
        "forward": Listed("Forward selection", "forward:Forward", Searching),
        "backward": Listed("Backward elimination", "backward:Backward", Eliminating),
        "none": Listed("No selection", "selector:Selector"),
    },
)
