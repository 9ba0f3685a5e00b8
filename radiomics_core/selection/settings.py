"""The settings that selectors own, at their published values. They are here so that listing them loads no selector."""

from typing import ClassVar

from radiomics_core.base.settings import Settings, setting


class Pruning(Settings):
    topic: ClassVar[str] = "Univariable screen"

    max_correlation: float = setting(
        0.7,
        "Highest correlation",
        "A feature is dropped when it correlates more than this with a better one.",
        bounds=(0.1, 1.0),
        step=0.01,
    )


class Screening(Pruning):
    topic: ClassVar[str] = "Univariable screen"

    min_auc: float = setting(
        0.6,
        "Lowest median AUC",
        "A feature passes when its own median AUC is above this.",
        bounds=(0.5, 0.9),
        step=0.01,
    )
    screen_splits: int = setting(
        100, "Training sets in the screen", "The median AUC is taken over this many.", bounds=(1, 1000)
    )
    max_screened: int | None = setting(
        None,
        "Most features from the screen",
        "By default logistic regression takes the best two, and other models all that pass.",
        bounds=(1, 20000),
    )


class Searching(Settings):
    topic: ClassVar[str] = "Searches"

    search_folds: int = setting(
        5,
        "Folds inside a search",
        "A set of variables is judged by its mean AUC over these folds.",
        bounds=(2, 20),
    )


class Cloning(Searching, Pruning):
    topic: ClassVar[str] = "Clonal selection"

    population: int = setting(
        100, "Population", "Sets of variables kept in each generation.", bounds=(2, 2000)
    )
    generations: int = setting(100, "Generations", "Rounds of cloning and mutation.", bounds=(1, 10000))
    mutation_rate: float = setting(
        0.5,
        "Mutation rate",
        "The chance that a variable is switched in a clone. A lower rate raises the search's own AUC, "
        "but seldom the held-out one.",
        bounds=(0.01, 1.0),
        step=0.01,
    )
    cloned_share: float = setting(
        0.3, "Share cloned", "The best part of the population that is cloned.", bounds=(0.05, 1.0), step=0.05
    )
    clone_factor: float = setting(
        1.0, "Clone factor", "Rank i gets factor x population / i clones.", bounds=(0.5, 5.0), step=0.1
    )
    max_candidates: int = setting(
        20,
        "Most radiomic candidates",
        "More radiomic features are first cut to this many, by their own AUC and their correlation.",
        bounds=(1, 20000),
    )
    tune: bool = setting(
        True, "Tune the SVM", "Search for the RBF SVM's C and gamma along with the variables."
    )


class Eliminating(Settings):
    topic: ClassVar[str] = "Backward elimination"

    p_enter: float = setting(
        0.2,
        "p to enter",
        "A variable enters when its own p-value is below this.",
        bounds=(0.01, 1.0),
        step=0.01,
    )
    p_stay: float = setting(
        0.05,
        "p to stay",
        "Variables are dropped until all p-values are below this.",
        bounds=(0.01, 1.0),
        step=0.01,
    )
    median_splits: bool = setting(
        False, "Try median splits", "Also try each number as above or below its training median."
    )
