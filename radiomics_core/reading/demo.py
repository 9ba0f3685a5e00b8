"""Two generated cohorts whose true signal is known. They are read like any other file."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Floats
from radiomics_core.base.tables import to_csv
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.spec import CohortSpec, SourceFile
from radiomics_core.reading.load import SYNTHETIC_ID, load_cohort

# Variable -> +1 where a higher value, or a later level, makes the event more likely; -1 where less likely.
CLINICAL_SIGNAL = {"tumour_size_mm": 1, "suv_max": 1, "bed_gy": -1, "chemotherapy": -1}
RADIOMIC_SIGNAL = {
    "original_shape_Sphericity": 1,
    "original_firstorder_Skewness": 1,
    "original_glcm_Contrast": -1,
    "original_glszm_ZoneEntropy": -1,
}

_FEATURES = {
    "shape": "MeshVolume VoxelVolume SurfaceArea Maximum3DDiameter MajorAxisLength MinorAxisLength "
    "LeastAxisLength Maximum2DDiameterSlice Maximum2DDiameterRow Maximum2DDiameterColumn Sphericity "
    "Elongation Flatness SurfaceVolumeRatio",
    "firstorder": "Mean Median Minimum Maximum 10Percentile 90Percentile RootMeanSquared Energy TotalEnergy "
    "Range InterquartileRange Variance MeanAbsoluteDeviation RobustMeanAbsoluteDeviation Skewness Kurtosis "
    "Entropy Uniformity",
    "glcm": "JointEntropy JointEnergy JointAverage Autocorrelation ClusterProminence ClusterShade "
    "ClusterTendency Contrast Correlation DifferenceAverage DifferenceEntropy DifferenceVariance Id Idm "
    "InverseVariance MaximumProbability SumEntropy SumSquares",
    "glrlm": "ShortRunEmphasis LongRunEmphasis GrayLevelNonUniformity GrayLevelNonUniformityNormalized "
    "RunLengthNonUniformity RunLengthNonUniformityNormalized RunPercentage GrayLevelVariance RunVariance "
    "RunEntropy LowGrayLevelRunEmphasis HighGrayLevelRunEmphasis ShortRunLowGrayLevelEmphasis "
    "ShortRunHighGrayLevelEmphasis LongRunLowGrayLevelEmphasis LongRunHighGrayLevelEmphasis",
    "glszm": "ZoneEntropy SmallAreaEmphasis LargeAreaEmphasis GrayLevelNonUniformity "
    "GrayLevelNonUniformityNormalized SizeZoneNonUniformity SizeZoneNonUniformityNormalized ZonePercentage "
    "GrayLevelVariance ZoneVariance LowGrayLevelZoneEmphasis HighGrayLevelZoneEmphasis "
    "SmallAreaLowGrayLevelEmphasis SmallAreaHighGrayLevelEmphasis LargeAreaLowGrayLevelEmphasis "
    "LargeAreaHighGrayLevelEmphasis",
    "gldm": "SmallDependenceEmphasis LargeDependenceEmphasis GrayLevelNonUniformity DependenceNonUniformity "
    "DependenceNonUniformityNormalized GrayLevelVariance DependenceVariance DependenceEntropy "
    "LowGrayLevelEmphasis HighGrayLevelEmphasis SmallDependenceLowGrayLevelEmphasis "
    "SmallDependenceHighGrayLevelEmphasis LargeDependenceLowGrayLevelEmphasis "
    "LargeDependenceHighGrayLevelEmphasis",
    "ngtdm": "Coarseness Contrast Busyness Complexity Strength",
}
_SCANNERS = {"Scanner A": 104, "Scanner B": 72, "Scanner C": 48, "Scanner D": 31, "Scanner E": 5}
_SIZE_FEATURES = 10  # the first ten shape features follow the tumour's size
_BLOCK = 7  # the others are correlated in runs of this many

Sources = tuple[list[SourceFile], CohortSpec]


def clinical_demo() -> Cohort:
    return load_cohort(*clinical_sources())


def radiomic_demo() -> Cohort:
    return load_cohort(*radiomic_sources())


def clinical_sources() -> Sources:
    """81 patients with early lung cancer, 18 mixed variables, and distant failure as the outcome."""
    rng, count = np.random.default_rng(35), 81

    def pick(shares: Mapping[str, float]) -> np.ndarray:
        return rng.choice(list(shares), count, p=list(shares.values()))

    variables = pd.DataFrame(
        {
            "age": rng.normal(72, 8, count).round(),
            "sex": pick({"female": 0.45, "male": 0.55}),
            "ecog": rng.choice(3, count, p=[0.35, 0.45, 0.2]),
            "bmi": rng.normal(26, 4, count).round(1),
            "smoking": pick({"current": 0.3, "former": 0.55, "never": 0.15}),
            "fev1_percent": rng.normal(65, 16, count).round(),
            "diabetes": pick({"no": 0.75, "yes": 0.25}),
            "histology": pick({"adenocarcinoma": 0.5, "squamous": 0.35, "other": 0.15}),
            "location": pick({"central": 0.3, "peripheral": 0.7}),
            "lobe": pick({"lower": 0.35, "middle": 0.15, "upper": 0.5}),
            "tumour_size_mm": rng.lognormal(3.1, 0.3, count).round(),
            "suv_max": rng.lognormal(1.9, 0.35, count).round(1),
            "haemoglobin": rng.normal(13.2, 1.4, count).round(1),
            "bed_gy": rng.normal(125, 18, count).round(),
            "fractions": rng.choice([3, 4, 5], count),
            "chemotherapy": pick({"no": 0.6, "yes": 0.4}),
            "statin": pick({"no": 0.6, "yes": 0.4}),
            "anti_inflammatory": pick({"no": 0.7, "yes": 0.3}),
        }
    )
    risk = _risk(variables.assign(chemotherapy=variables["chemotherapy"] == "yes"), CLINICAL_SIGNAL, 2.0, rng)
    table = variables.assign(distant_failure=np.where(risk > np.quantile(risk, 0.65), "yes", "no"))
    spec = CohortSpec(outcome="distant_failure", positive=("yes",), role=dict.fromkeys(variables, "clinical"))
    return _sources("Synthetic lung cohort.csv", table, spec)


def radiomic_sources() -> Sources:
    """260 patients with oesophageal cancer on five scanners, 101 features, and tumour regression grade 1 to 4."""
    rng, count = np.random.default_rng(25), sum(_SCANNERS.values())
    names = [f"original_{family}_{name}" for family, group in _FEATURES.items() for name in group.split()]
    position = np.arange(len(names))
    block = np.where(position < _SIZE_FEATURES, 0, 1 + (position - _SIZE_FEATURES + 3) // _BLOCK)
    loading = np.where(block == 0, 0.95, rng.uniform(0.5, 0.8, len(names)))
    loading[np.isin(names, list(RADIOMIC_SIGNAL))] = 0.85
    shared = rng.normal(size=(count, block.max() + 1))[:, block]
    biology = pd.DataFrame(
        shared * loading + rng.normal(size=shared.shape) * np.sqrt(1 - loading**2), columns=names
    )

    scanner = rng.permutation(np.repeat(np.arange(len(_SCANNERS)), list(_SCANNERS.values())))
    effects = (len(_SCANNERS), len(names))
    affected = np.where(
        position < len(_FEATURES["shape"].split()), 0.15, 1
    )  # shape hardly depends on the scanner
    measured = biology * np.exp(rng.normal(0, 0.25, effects) * affected)[scanner]
    measured += (rng.normal(0, 0.8, effects) * affected)[scanner]
    features = np.exp(0.2 * measured) * 10 ** rng.uniform(-1, 2, len(names))
    for name in names[:_SIZE_FEATURES]:
        typical, spread = (20_000, 0.6) if "Volume" in name else (4_500, 0.4) if "Area" in name else (40, 0.2)
        features[name] = typical * np.exp(spread * measured[name])
    for name in ("original_shape_Sphericity", "original_shape_Elongation", "original_shape_Flatness"):
        features[name] = 1 / (1 + np.exp(-0.6 - 0.4 * measured[name]))

    response = _risk(biology, RADIOMIC_SIGNAL, 2.3, rng)
    patients = pd.DataFrame(
        {
            "scanner": np.array(list(_SCANNERS))[scanner],
            "trg": 4 - np.searchsorted(np.quantile(response, [0.2, 0.45, 0.7]), response),
            "age": rng.normal(65, 9, count).round(),
            "sex": rng.choice(["female", "male"], count, p=[0.22, 0.78]),
            "histology": rng.choice(["adenocarcinoma", "squamous"], count, p=[0.78, 0.22]),
            "cT": rng.choice(["cT1", "cT2", "cT3", "cT4a"], count, p=[0.05, 0.2, 0.68, 0.07]),
            "cN": rng.choice(["cN0", "cN1", "cN2"], count, p=[0.35, 0.42, 0.23]),
        }
    )
    table = pd.concat([patients, features.round(5)], axis=1)
    spec = CohortSpec(outcome="trg", positive=("1",), scanner="scanner")
    return _sources("Synthetic oesophageal cohort.csv", table, spec)


def _risk(table: pd.DataFrame, signal: Mapping[str, int], noise: float, rng: np.random.Generator) -> Floats:
    values = table[list(signal)].to_numpy(float)
    standard = (values - values.mean(axis=0)) / values.std(axis=0)
    return standard @ np.array(list(signal.values())) + rng.normal(0, noise, len(table))


def _sources(name: str, table: pd.DataFrame, spec: CohortSpec) -> Sources:
    ids = pd.Series([f"{SYNTHETIC_ID}{number:03}" for number in range(1, len(table) + 1)], name="patient_id")
    return [SourceFile(name, to_csv(pd.concat([ids, table], axis=1)))], spec
