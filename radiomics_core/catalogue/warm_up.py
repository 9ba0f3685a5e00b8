"""Runs every compiled kernel once, on a small job, so that no user waits for it later."""

from typing import Any

from radiomics_core.catalogue import ANALYSES
from radiomics_core.models import MODELS
from radiomics_core.reading.demo import radiomic_demo
from radiomics_core.running.progress import Progress

_SMALL_SEARCH = {"population": 2, "generations": 1, "max_candidates": 2, "search_only": True}


def warm_up() -> None:
    """In the order of the pages."""
    jobs: list[tuple[str, dict[str, Any]]] = [
        ("harmonise", {}),
        ("clearance", {"half_splits": 10, "shuffles": 20}),
        *(("select", {"model": model, **_SMALL_SEARCH}) for model in ("svm-rbf", "logistic")),
        ("compare", {"models": tuple(MODELS.labels), "predictors": ("clinical",), "splits": 2}),
        ("lasso", {"predictors": "clinical", "bootstraps": 1}),
        *(("select", {"model": model, **_SMALL_SEARCH}) for model in ("ann", "naive-bayes", "svm-linear")),
    ]
    cohort = radiomic_demo()
    for name, settings in jobs:
        result = ANALYSES[name].run(cohort, ANALYSES[name].settings(**settings), Progress(workers=1))
        if name == "harmonise":
            result.evidence["none"].components  # noqa: B018 (imports scikit-learn)
