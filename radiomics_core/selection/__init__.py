"""Ways to choose variables, and the clearance test. A new selector needs its file and a line here."""

from typing import TYPE_CHECKING

from radiomics_core.base.registry import Registry

if TYPE_CHECKING:
    from radiomics_core.selection.selector import Selector

SELECTORS: "Registry[Selector]" = Registry(
    __name__,
    {
        "csa": ("Clonal selection (CSA)", "csa:ClonalSelection"),
        "screen": ("Univariable screen", "screen:Screen"),
        "forward": ("Forward selection", "forward:Forward"),
        "backward": ("Backward elimination", "backward:Backward"),
        "none": ("No selection", "selector:Selector"),
    },
)
