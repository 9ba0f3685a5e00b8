"""The output of feature extractors: who wrote it, and which columns describe the run and not the tumour."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from radiomics_core.cohort.vocabulary import words
from radiomics_core.files.grid import Grid


@dataclass(frozen=True)
class Extractor:
    name: str
    mark: str  # a column name that only this extractor writes
    settings: str | None = None


EXTRACTORS = (
    Extractor(
        "PyRadiomics",
        r"diagnostics_|general_info_|(original|wavelet.[HL]+)_(shape|firstorder|gl[a-z]+m|ngtdm)_",
        r"(?i)(^|[_.])(diagnostics|general_info)[_.]|^(image|mask|label_channel|reader)$",
    ),
    Extractor(
        "LIFEx",
        r"^(INFO_(Patient|NameOfRoi)|PARAMS_|CONVENTIONAL_)|\(IBSI:",
        r"^(INFO|PARAMS|CHECK)_|^(INFORMATIONS|TimePosition|FEATURE RESULTS|[zZ]?Location)($|[\[(])",
    ),
    Extractor(
        "MIRP",
        r"^(image_settings_id|img_data_|morph_(volume|area_mesh)|stat_(mean|skew)|cm_joint_)",
        r"^(sample_name$|id_(subject|cohort)$|img_data_|diag_|image_(?!.*_(stat|morph|ih|ivh|loc|cm|rlm|szm)_))",
    ),
    Extractor("CaPTk", r"_(Bins-\d+_(Radius|Bins)-|Morphologic_|Volumetric_|Intensity_[A-Z])"),
    Extractor(
        "CERR",
        r"(shapeS|firstOrderS|FeatS|ivhFeaturesS)[_.]|(?i:original_(firstOrder|glcm|rlm|szm)_.*_[23]D)"
        r"|(?i:interp_?reseg$)",
        r"(?i)^(file_?names?|(scan|struct(ure)?)_?(num|name|index))$|(^|[_.])(paramS|diag)[_.]"
        r"|num_?vox(els)?_?orig|interp_?reseg",
    ),
)


def recognise(names: Iterable[str]) -> dict[str, list[str]]:
    """Each extractor that wrote some of these columns, with its diagnostics and settings among them."""
    names = list(names)
    return {
        extractor.name: list(filter(re.compile(extractor.settings).search, names))
        if extractor.settings
        else []
        for extractor in EXTRACTORS
        if any(map(re.compile(extractor.mark).search, names))
    }


def slicer_table(grid: Grid, file: str) -> Grid | None:
    """3D Slicer names a feature in three columns, with a column for each segment or a label in each row."""
    header = [words(name) for name in grid.row(0)]
    parts = ["image type", "feature class", "feature name"]
    if not set(parts) <= set(header):
        return None
    naming = [header.index(part) for part in parts]
    segments: dict[str, dict[str, str]] = {}
    titles = grid.row(0)
    for row in map(grid.row, range(1, len(grid.lines))):
        feature = "_".join(row[index] for index in naming)
        if "label" in header and "value" in header:
            segments.setdefault(row[header.index("label")], {})[feature] = row[header.index("value")]
        else:
            for index in range(max(naming) + 1, len(row)):
                name = titles[index] + ("" if titles.index(titles[index]) == index else f" ({index})")
                segments.setdefault(name, {})[feature] = row[index]
    if len(segments) == 1:  # every patient's only segment has the same name, so the file names the patient
        segments = {file.rsplit(".", 1)[0]: next(iter(segments.values()))}
    features = list(dict.fromkeys(name for values in segments.values() for name in values))
    rows = ([segment, *(values.get(name, "") for name in features)] for segment, values in segments.items())
    return Grid.of([["patient_id", *features], *rows], file)
