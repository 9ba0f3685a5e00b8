"""The univariable screen."""

from radiomics_core.analyses import screen
from radiomics_core.analyses.screen import ScreenResult
from radiomics_core.catalogue import prose
from radiomics_core.catalogue.analysis import Code
from radiomics_core.views.screen import view


def methods(result: ScreenResult) -> str:
    return (
        f"Features were described on all development patients by {prose.selector(result.settings, 'screen')}."
    )


CODE = Code(ScreenResult, screen.run, view, methods)
