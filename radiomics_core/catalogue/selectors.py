"""Selection methods compared."""

from radiomics_core.analyses import selectors
from radiomics_core.analyses.selectors import SelectorsResult
from radiomics_core.catalogue import prose
from radiomics_core.catalogue.analysis import Code
from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.views.selectors import view


def methods(result: SelectorsResult) -> str:
    settings = result.settings
    compared = "; ".join(prose.selector(settings, name) for name in ("csa", "forward", "backward"))
    return (
        "An RBF SVM, a neural network and logistic regression were compared under clonal selection. With the SVM's "
        f"parameters fixed, three selection methods were compared: {compared}. Each was repeated in "
        f"{settings.outer_folds} outer folds. {prose.cutoff(settings)}"
    )


def evidence(result: SelectorsResult) -> Evidence:
    return Evidence(develops=True, reduces=True, training_cutoff=True, intervals=True)


CODE = Code(
    SelectorsResult, selectors.run, view, methods, evidence, selectors.estimate_seconds, selectors.smaller
)
