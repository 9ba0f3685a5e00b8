"""The kinds of outcome. A new one needs its subclass of Target and a line here."""

from typing import TYPE_CHECKING

from radiomics_core.base.registry import Listed, Registry

if TYPE_CHECKING:
    from radiomics_core.targets.target import Target

OUTCOME_KINDS: "Registry[Target]" = Registry(
    __name__, {"binary": Listed("An event that happened or did not", "binary.target:Binary")}
)
