"""What to show of a pairing, an extraction and a test of robustness."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from radiomics_core.base.phrases import counted
from radiomics_core.figures import scans as figures
from radiomics_core.scans.ibsi import ibsi_table
from radiomics_core.scans.pairing import Pair, Pairing, Unpaired
from radiomics_core.scans.result import ID, SCANNER, Extraction, Measured
from radiomics_core.scans.robustness import MIN_PATIENTS, Robustness
from radiomics_core.views.blocks import Block, Chart, Notes, Table, Verdict, View

_GOOD_ICC = 0.75
_SLICES_PER_CHART = 12
_PRECISE_FROM = 30  # patients


def pairing_view(pairing: Pairing, other_files: int) -> View:
    rows = [(p.id, _image_name(p), p.structure.name, p.image.scanner) for p in pairing if isinstance(p, Pair)]
    pairs = pd.DataFrame(rows, columns=["Patient", "Image", "Structure", "Scanner"])
    unpaired = [patient for patient in pairing if isinstance(patient, Unpaired)]
    text = f"An image and a contour were paired for {len(pairs)} of {counted(len(pairing), 'patient')}."
    blocks: list[Block] = [Verdict(text, "caution" if unpaired else "good")]
    blocks += _problems("Not paired", unpaired)
    blocks += [Table("Pairing", pairs.dropna(axis="columns", how="all"), private=True)] if rows else []
    return View("Pairing", [*blocks, Notes(passed_over(other_files))])


def passed_over(files: int) -> list[str]:
    return [f"Files left out as not being readable images or contours: {files:,}."] if files else []


def view(result: Extraction, min_icc: float = 0.0) -> View:
    blocks = outcome_blocks(result, min_icc)
    if result.measured:
        blocks += [slices_block(patients) for patients in slice_pages(result)]
        robustness = result.robustness()
        blocks += robustness_blocks(robustness, min_icc) if robustness else []
        blocks += detail_blocks(result, min_icc)
    return View("Features from scans", blocks)


def outcome_blocks(result: Extraction, min_icc: float = 0.0) -> list[Block]:
    measured, failed = len(result.measured), len(result.failed)
    features = len(result.table(min_icc).columns.difference([ID, SCANNER]))
    text = (
        f"{features} features were extracted for {counted(measured, 'patient')}."
        if measured
        else "No scan was measured."
    )
    verdict = (
        Verdict(f"{text} {counted(failed, 'patient')} failed.", "caution")
        if failed
        else Verdict(text, "good")
    )
    return [verdict, *_problems("Patients that failed", result.failed)]


def slice_pages(result: Extraction) -> list[list[Measured]]:
    starts = range(0, len(result.measured), _SLICES_PER_CHART)
    return [result.measured[start : start + _SLICES_PER_CHART] for start in starts]


def slices_block(patients: Sequence[Measured]) -> Chart:
    caption = "The axial slice with most of each contour. Check that the line surrounds the tumour."
    return Chart("Contours", partial(figures.slices, patients), caption, private=True)


def robustness_blocks(robustness: Robustness, min_icc: float, folded: bool = True) -> list[Block]:
    iccs = pd.Series(robustness.icc).sort_values()
    bar, dropped = min_icc or _GOOD_ICC, robustness.unstable(min_icc)
    text = (
        f"{(iccs >= bar).sum()} of {len(iccs)} features have an ICC of at least {bar:g} in "
        f"{counted(robustness.patients, 'patient')}. "
        + (f"The threshold drops {len(dropped)}." if dropped else "None is dropped.")
    )
    notes = {
        f"With fewer than {_PRECISE_FROM} patients an ICC is imprecise.": robustness.patients < _PRECISE_FROM,
        f"Kept with no ICC, being constant or mostly missing: {iccs.isna().sum()}.": iccs.isna().any(),
        "Volume is kept whatever its ICC, as the baseline for radiomics.": min_icc > 0
        and iccs.get(robustness.volume, 1) < min_icc,
    }
    kept = np.where(iccs.index.isin(dropped), "No", "Yes")
    caption = "ICC(2,1), absolute agreement. At 1, every reading gives a patient the same value."
    return [
        Verdict(text),
        Chart("Agreement between readings", partial(figures.agreement, robustness, min_icc), caption),
        Notes([note for note, applies in notes.items() if applies]),
        Table(
            "ICC of each feature",
            pd.DataFrame({"Feature": iccs.index, "ICC": iccs.to_numpy(), "Kept": kept}),
            folded=folded,
        ),
    ]


def detail_blocks(result: Extraction, min_icc: float) -> list[Block]:
    return [
        Notes(_notes(result)),
        Table("Features", result.table(min_icc), "Columns carry IBSI's tags.", folded=True, private=True),
        Table("IBSI reporting table", ibsi_table(result.reported_settings(min_icc)), folded=True),
    ]


def _problems(title: str, patients: Sequence[Unpaired]) -> list[Block]:
    reasons = pd.DataFrame([(p.id, p.problem) for p in patients], columns=["Patient", "Reason"])
    return [Table(title, reasons, private=True)] if patients else []


def _notes(result: Extraction) -> list[str]:
    if not result.settings.robustness:
        return []
    thin = sum(not patient.repeats for patient in result.measured)
    notes = (
        [f"Left out of the ICC because shrinking leaves nothing: {counted(thin, 'patient')}."] if thin else []
    )
    too_few = f"Robustness needs at least {MIN_PATIENTS} patients, so no feature has an ICC or is dropped."
    return notes if result.robustness() else [*notes, too_few]


def _image_name(pair: Pair) -> str:
    return f"{pair.image.name} ({len(pair.image.files)} slices)" if pair.image.series else pair.image.name
