"""The clonal selection algorithm (Zhou 2016)."""

from collections.abc import Iterator
from itertools import compress
from typing import Any

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.evaluation.splits import random_stream
from radiomics_core.models.design import Design
from radiomics_core.running.progress import Progress, checkpoint
from radiomics_core.selection.screen import radiomic_mask, rank_features
from radiomics_core.selection.search import EMPTY_SET, Search
from radiomics_core.selection.selector import Trace
from radiomics_core.selection.settings import Cloning
from radiomics_core.targets.target import Target


def clone_counts(population: int, cloned_share: float, factor: float) -> Ints:
    """round(factor * population / rank) for the best ranks, with halves rounded up."""
    ranks = np.arange(1, max(1, int(population * cloned_share + 0.5)) + 1)
    return np.floor(factor * population / ranks + 0.5).astype(np.int64)


def candidates_of(design: Design, target: Target, settings: Cloning) -> Bools:
    """Among many features a search keeps about half, true or not, so the radiomic ones are cut down first."""
    candidates = ~radiomic_mask(design)
    if (~candidates).sum() <= settings.max_candidates:
        return np.ones_like(candidates)
    everyone = np.ones((1, len(target)), bool)
    ranking = rank_features(design, target, everyone, 0.0, settings.max_correlation, settings.max_candidates)
    candidates[ranking.kept] = True
    return candidates


class ClonalSelection(Search):
    """An individual is a bit per candidate, and a value for each of the model's tuning ranges."""

    description = (
        "the clonal selection algorithm [zhou] (population {population}, {generations} generations, the best "
        "{cloned_share:.0%} cloned with factor {clone_factor}, mutation rate {mutation_rate}, at most "
        "{max_candidates} radiomic candidates), which maximised the mean AUC over {search_folds} folds"
    )
    default_splits = 5
    has_chance_band = True
    step_name = "Generation"
    settings: Cloning

    @staticmethod
    def shortened(settings: Cloning, factor: float) -> dict[str, Any]:
        """Fewer generations first, then a smaller population."""
        generations = settings.generations * factor
        population = max(min(10, settings.population), int(settings.population * min(1, generations / 1.25)))
        return {"generations": max(1, int(generations)), "population": population}

    def steps(self, design: Design, target: Target, progress: Progress | None = None) -> Iterator[None]:
        settings = self.settings
        rng = random_stream(self.seed, "clonal selection")
        self.candidates_ = candidates_of(design, target, settings)
        fitness = self.fitness(design.select(self.candidates_), target, progress)
        low, high = np.reshape(list(self.model.tuning_ranges.values()) if settings.tune else [], (-1, 2)).T
        counts = clone_counts(settings.population, settings.cloned_share, settings.clone_factor)
        parents = np.repeat(np.arange(len(counts)), counts)
        share = 1 / (settings.population + settings.generations * len(parents))
        self.best_aucs_, self.mean_aucs_ = [], []

        bits = rng.random((settings.population, self.candidates_.sum())) < 0.5
        tuning = rng.uniform(low, high, (settings.population, len(low)))
        aucs = fitness(bits, tuning, share * len(bits))
        for generation in range(settings.generations + 1):
            if generation:
                clone_bits = bits[parents] ^ (
                    rng.random((len(parents), bits.shape[1])) < settings.mutation_rate
                )
                redrawn = rng.uniform(low, high, (len(parents), len(low)))
                clone_tuning = np.where(
                    rng.random(redrawn.shape) < settings.mutation_rate, redrawn, tuning[parents]
                )
                aucs = np.concatenate([aucs, fitness(clone_bits, clone_tuning, share * len(parents))])
                bits, tuning = np.vstack([bits, clone_bits]), np.vstack([tuning, clone_tuning])
            survivors = np.lexsort((bits.sum(1), -aucs))[: settings.population]
            bits, tuning, aucs = bits[survivors], tuning[survivors], aucs[survivors]
            self._record(bits, tuning[0], np.where(aucs == EMPTY_SET, 0.5, aucs), fitness.evaluations)
            checkpoint(generation / settings.generations)
            yield

    def expected_work(self, design: Design, target: Target) -> tuple[int, Bools]:
        settings, candidates = self.settings, candidates_of(design, target, self.settings)
        clones = int(clone_counts(settings.population, settings.cloned_share, settings.clone_factor).sum())
        typical = candidates & (random_stream(0, "timing").random((4, len(candidates))) < 0.5)
        return settings.population + settings.generations * clones, typical

    def trace(self, design: Design) -> Trace:
        candidates = [variable.name for variable in compress(design.variables, self.candidates_)]
        more = {
            "planned_steps": self.settings.generations,
            "tuning": dict(zip(self.model.tuning_ranges, self.tuning, strict=False)),
            "population_share": dict(zip(candidates, self.population_share_.tolist(), strict=True)),
        }
        return super().trace(design).model_copy(update=more)

    @property
    def tuning(self) -> tuple[float, ...]:
        return tuple(self.tuning_)

    def _record(self, bits: Bools, best_tuning: Floats, aucs: Floats, evaluations: int) -> None:
        self.chosen_ = np.zeros_like(self.candidates_)
        self.chosen_[self.candidates_] = bits[0]
        self.population_share_ = bits.mean(0)
        self.tuning_ = best_tuning.tolist()
        self.best_aucs_.append(float(aucs[0]))
        self.mean_aucs_.append(float(aucs.mean()))
        self.evaluations_ = evaluations
