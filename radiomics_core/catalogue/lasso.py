"""The LASSO."""

from radiomics_core.analyses import lasso
from radiomics_core.analyses.lasso import LassoResult
from radiomics_core.catalogue import prose
from radiomics_core.catalogue.analysis import Code
from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.pipeline.recipe import PREDICTORS
from radiomics_core.views.lasso import view


def methods(result: LassoResult) -> str:
    settings = result.settings
    rule = (
        "the largest within one standard error of the lowest" if settings.one_se else "that with the lowest"
    )
    return (
        f"A LASSO [friedman] was fitted on the {PREDICTORS[result.models[0].predictors].lower()} predictors, after "
        f"dropping one of each pair of features with |r| > {settings.lasso_correlation:g}. Its penalty was {rule} "
        f"10-fold binomial deviance. The whole pipeline was repeated on {settings.bootstraps} bootstrap samples, "
        f"and the out-of-bag AUC is the held-out one.{prose.published(settings)}"
    )


def evidence(result: LassoResult) -> Evidence:
    return Evidence(
        develops=True,
        reduces=True,
        combines=len(result.models) > 1 and result.models[0].predictors == "combined",
        resamples_discrimination=bool(result.settings.bootstraps),
    )


CODE = Code(LassoResult, lasso.run, view, methods, evidence, lasso.estimate_seconds, lasso.smaller)
