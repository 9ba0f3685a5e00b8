"""Model comparison against one scikit-learn Pipeline per model, predictor set and split, one core each.

The peer uses our own preparation and screen as its first step, and finds each cut-off as we do.
"""

import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.common import demo_250_by_100, print_ratios, timed
from radiomics_core import api
from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.pipeline.builder import Builder, CandidateSets
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.recipe import MODEL_PREDICTORS, Recipe
from radiomics_core.pipeline.resampling import Split, repeated_splits
from radiomics_core.solvers.thresholds import assess, best_cutoff

SPLITS = 100
PEERS = {
    "logistic": (LogisticRegression(C=np.inf), "decision_function"),
    "naive-bayes": (GaussianNB(), "predict_proba"),
    "svm-linear": (SVC(kernel="linear", class_weight="balanced"), "decision_function"),
    "random-forest": (
        RandomForestClassifier(
            100, max_depth=3, class_weight="balanced_subsample", oob_score=True, random_state=0
        ),
        "predict_proba",
    ),
}


class PrepareAndScreen(TransformerMixin, BaseEstimator):
    """Its input is row numbers."""

    def __init__(self, patients: Patients, recipe: Recipe) -> None:
        self.patients, self.recipe = patients, recipe

    def fit(self, rows: Ints, events: Bools) -> Self:
        builder = Builder(self.recipe, self.patients.take(rows))
        self.preparer_, self.selector_ = builder.preparer, builder.select(self.recipe)
        return self

    def transform(self, rows: Ints) -> Floats:
        design = CandidateSets(self.preparer_, self.patients.take(rows)).candidates(self.recipe.predictors)
        return self.selector_.transform(design).values


def measure() -> list[dict[str, Any]]:
    cohort = demo_250_by_100()
    # As codes, because scikit-learn has no naive Bayes for numbers and categories together.
    categories = cohort.table[list(cohort.roles.clinical)].select_dtypes("category")
    cohort = replace(
        cohort, table=cohort.table.assign(**categories.apply(lambda c: c.cat.codes.astype(float)))
    )
    patients, sets = Patients.of(cohort), tuple(MODEL_PREDICTORS)
    models = "logistic", "naive-bayes", "svm-linear", "random-forest"
    splits = repeated_splits(patients, SPLITS, 2 / 3, 0)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        api.compare(cohort, splits=2, workers=1)
        seconds, result = timed(
            lambda: api.compare(cohort, models=models, splits=SPLITS, predictors=sets, workers=1)
        )
        recipes = [Recipe(model=row.model, predictors=row.predictors) for row in result.contenders]
        peer_seconds, theirs = timed(
            lambda: [np.mean([_peer(patients, r, s) for s in splits]) for r in recipes]
        )
    gaps = np.abs([row.performance.held_out().value for row in result.contenders] - np.array(theirs))
    forest = np.array([recipe.model == "random-forest" for recipe in recipes])
    return [
        {
            "work": f"Four models and five predictor sets over {SPLITS} splits",
            "peer": "scikit-learn Pipelines",
            "size": "250 x 100",
            "ours_seconds": seconds,
            "peer_seconds": peer_seconds,
            "agreement": f"AUCs within {gaps[~forest].max():.4f}; the forest's within {gaps[forest].max():.4f}",
        }
    ]


def _peer(patients: Patients, recipe: Recipe, split: Split) -> float:
    model, method = PEERS[recipe.model]
    events = patients.target.events[split.training]
    pipeline = make_pipeline(PrepareAndScreen(patients, recipe), StandardScaler(), clone(model))
    pipeline.fit(split.training, events)
    training = pipeline[0].transform(split.training)
    fitted = _last_column(getattr(pipeline[1:], method)(training))
    if recipe.model == "random-forest":
        unseen = _last_column(pipeline[-1].oob_decision_function_)
    elif recipe.model == "logistic":
        unseen = fitted
    else:
        unseen = _last_column(cross_val_predict(pipeline[1:], training, events, method=method))
    cutoff, scores = (
        best_cutoff(unseen, events, 0.0),
        _last_column(getattr(pipeline, method)(split.validation)),
    )
    assess(fitted, events, patients.scanner[split.training], cutoff)
    return assess(
        scores, patients.target.events[split.validation], patients.scanner[split.validation], cutoff
    )[0]


def _last_column(scores: Floats) -> Floats:
    return np.ascontiguousarray(scores.reshape(len(scores), -1)[:, -1])


if __name__ == "__main__":
    print_ratios(measure())
