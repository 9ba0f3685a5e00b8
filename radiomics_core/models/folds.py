"""Cross-validation as the kernels do it, and the fitness of a search."""

from collections.abc import Callable
from functools import partial

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.models.design import Design
from radiomics_core.running.progress import checkpoint
from radiomics_core.solvers.dense import Reals
from radiomics_core.solvers.scaling import padded, standardise
from radiomics_core.targets.binary.target import Binary
from radiomics_core.targets.target import Target

# Subsets go to a kernel in batches of about this many table cells, so that Cancel is soon heard.
BATCH_CELLS = 500_000


def training_sets(events: Bools, folds: Ints) -> Floats:
    """A padded 0/1 row for each fold that holds a patient and leaves both outcomes to learn from."""
    sizes, event_counts = np.bincount(folds), np.bincount(folds, events)
    events_left = event_counts.sum() - event_counts
    usable = (sizes > 0) & (events_left > 0) & (events_left < len(folds) - sizes)
    return padded(folds != np.flatnonzero(usable)[:, None])


class FoldScorer:
    """A `SubsetScorer`, from a function that gives every patient's held-out score for each subset."""

    def __init__(
        self, held_out_scores: Callable[[Bools, Floats], Floats], design: Design, target: Target, folds: Ints
    ) -> None:
        self.held_out_scores = held_out_scores
        self.concordances = target.fold_concordances(folds, design.scanner)
        patients, columns = design.values.shape
        self.batch = max(1, BATCH_CELLS // (patients * (columns + patients // 25)))

    def __call__(self, columns: Bools, tuning: Floats) -> Floats:
        columns, tuning = np.ascontiguousarray(columns, bool), np.ascontiguousarray(tuning, float)
        fitness = np.empty(len(columns))
        for start in range(0, len(columns), self.batch):
            checkpoint()
            batch = slice(start, start + self.batch)
            fitness[batch] = self.concordances(self.held_out_scores(columns[batch], tuning[batch]))
        return fitness


def kernel_scorer(
    subset_scores: Callable[..., Floats], design: Design, target: Binary, folds: Ints, dtype: type = float
) -> FoldScorer:
    """For a kernel of (x, y, training sets, columns, tuning). The columns are standardised once."""
    x: Reals = standardise(design.values).x.astype(dtype)
    scores = partial(subset_scores, x, padded(target.events), training_sets(target.events, folds))
    return FoldScorer(scores, design, target, folds)
