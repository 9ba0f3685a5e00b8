"""What a feature's name says about it, in the spellings of PyRadiomics, LIFEx, MIRP, CaPTk and CERR."""

import re
from functools import lru_cache

from radiomics_core.cohort.vocabulary import STATISTICS, Terms, words

SHAPE = "Shape and size"


def _word(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern})(?![a-z])")


_MARKED = {
    "Co-occurrence (GLCM)": _word(
        "glcm(feats)?|cm(?=_[a-z].*_[23]d|_(joint|diff|sum|energy|contrast|dissim|inv|corr|auto|clust|info))|harfeats"
    ),
    "Run length (GLRLM)": _word("glrlm|rlm(feats)?"),
    "Size zone (GLSZM)": _word("glszm|glzlm|szm(feats?)?"),
    "Distance zone (GLDZM)": _word("gldzm|dzm"),
    "Grey tone difference (NGTDM)": _word("n?gtdm(feats)?|ngt"),
    "Dependence (NGLDM)": _word("n?gldm(feats)?|ngl"),
    "Local binary pattern": _word("lbp(?!-[23]d)"),
    SHAPE: _word("shape(2d|s)?(?=[_. -]+[a-z])(?! \\()|morph(ologic(al)?)?(?=[_.])|volumetric(?=_)"),
    "Intensity histogram": _word(
        "histo(gram)?(?=[_.-])(?!.(type|grade|subtype))|ih(?=_)|ivh(feaures|features)?s?"
    ),
    "Intensity": _word(
        "first_?orders?|intensity(?=[_.-])|stat(?=_)|loc(?=_peak)|conventional(?=_)|discretized(?=_)|peakvalleyfeatures"
    ),
}
# Tables that kept the feature's own name and dropped its family.
_UNMARKED = {
    "Size zone (GLSZM)": re.compile("(small|large)area|zone(percentage|entropy|variance)|sizezone"),
    "Run length (GLRLM)": re.compile("(short|long)run|run(length|percentage|entropy|variance|emphasis)"),
    "Dependence (NGLDM)": re.compile("(small|large)dependence|dependence(entropy|variance|nonuniformity)"),
    "Co-occurrence (GLCM)": re.compile("autocorrelation|cluster(shade|prominence|tendency)|joint(ave|en)"),
    "Grey tone difference (NGTDM)": re.compile("busyness|coarseness"),
    SHAPE: re.compile(
        "elongation|flatness|sphericity|sphericaldisproportion|compactness|axislength|maximum[23]ddiameter"
        "|(mesh|voxel)volume|surfarea|surfacearea(?<!bodysurfacearea)|surface(to|2)?volume"
    ),
    "Intensity": re.compile("skewness|kurtosis|absolutedeviation|rootmeansquare|totalenergy|[19]0percentile"),
}


@lru_cache(maxsize=50_000)
def feature_family(name: str) -> str | None:
    """The family's readable name, or None where the feature's name does not tell."""
    lower = name.lower()
    letters = re.sub(r"[^a-z0-9]", "", lower)
    for text, patterns in ((lower, _MARKED), (letters, _UNMARKED)):
        for family, pattern in patterns.items():
            if pattern.search(text):
                return family
    return None


# Family words that a clinical sheet has too: Histo_p16, Conventional_RT, NGT (a feeding tube).
_EVERYDAY = _word("shapes?|morph(ologic(al)?)?|volumetric|histo|ih|intensity|stat|conventional|ngt|lbp")
_EXTRACTED = _word("original|wavelet|ibsi")
_MEASURES = Terms(
    r"var|skew|kurt|p (10|25|75|90)|q [123]|iqr|r?mad|medad|cov|qcod|rms|grad( g)?|peak|dev|deviation|standard"
    r"|(suv(bw)?|hu)?(min|max|mean|std|peak|q)|suv|hu|tlg|log|vol(ume)?|area|surface|approx|mesh|av|comp|sph|dispr|asphericity|com"
    r"|diam(eter)?|pca|maj|major|minor|least|axis|dens|aabb|aee|ombb|mvee|conv hull|integ int|moran i|geary c"
    r"|compacity|roundness|eccentricity|perimeter|pixels|voxels?|vx|ml|[cm]m|based|\d d|\d+|fb[sn] [wn]"
)


@lru_cache(maxsize=50_000)
def is_known_feature(name: str) -> bool:
    """Whether the name alone shows a feature. After an everyday word, the rest has to be a measure's name."""
    if not feature_family(name):
        return False
    lower = name.lower()
    everyday = _EVERYDAY.search(lower)
    if not everyday or _EXTRACTED.search(lower) or feature_family(_EVERYDAY.sub("", lower)):
        return True
    rest = name[everyday.end() :]
    measures = _MEASURES.found(rest) | STATISTICS.found(rest)
    return any(map(str.isalpha, measures)) and measures == set(words(rest).split())


def is_shape_feature(name: str) -> bool:
    return feature_family(name) == SHAPE or volume_rank(name) is not None


_VOLUMES = [
    re.compile(pattern)
    for pattern in (
        r"mesh.?volume|morph_volume|morphological_volume",
        r"(voxel|approximate).?volume|morph_vol_approx|(shapes?|volumetric)[_.]volume(?![a-z])",
        r"^((primary|total|gross|metabolic|tumou?r|lesion|roi|gtv|mtv)[ _.-]?)*(vol(ume)?|[gm]tv)"
        r"[ _.(\[]*(ml|cc|[cm]m[3³])?[)\]]?$",
    )
]


def volume_rank(name: str) -> int | None:
    """0 for a mesh volume, more for other names of the tumour volume, None for anything else."""
    lower = name.lower()
    return next((rank for rank, pattern in enumerate(_VOLUMES) if pattern.search(lower)), None)
