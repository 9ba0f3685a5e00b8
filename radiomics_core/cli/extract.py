"""The commands that start from scans, or from a second reading of them."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from radiomics_core.base.errors import InputError
from radiomics_core.base.writing import check_outputs, write_whole
from radiomics_core.cli.framework import Files, command
from radiomics_core.cli.output import (
    Running,
    print_json,
    print_notes,
    print_view,
    progress_bar,
)
from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.scans import require_extra
from radiomics_core.scans.settings import ExtractionSettings, Stability


@command()
def extract(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Images and contours, or a zip of them.")],
    settings: ExtractionSettings,
    stability: Stability,
    running: Running,
    out: Annotated[Path | None, typer.Option(help="Write the features to this CSV file.")] = None,
    report: Annotated[
        Path | None,
        typer.Option(help="Write each contour on a slice, and the IBSI table, to this HTML file."),
    ] = None,
    glucose: Annotated[
        Path | None, typer.Option(help="Correct SUV by this table of patient ids and glucose in mmol/L.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the pairing.")] = False,
) -> None:
    """Extract radiomic features from images and contours. Run a stopped command again to resume it."""
    require_extra()
    from radiomics_core.base.tables import to_csv
    from radiomics_core.report.html import render_html
    from radiomics_core.scans import extraction
    from radiomics_core.scans.glucose import read_glucose, with_glucose
    from radiomics_core.scans.pairing import find_scans, pair_up
    from radiomics_core.views import extract as views

    check_outputs([out, report], [folder, glucose])
    settings = settings.replace(
        glucose_corrected=glucose is not None, robustness=settings.robustness or stability.min_icc > 0
    )
    kept = _kept_folder(folder)
    with _unzipped(folder) as scans:
        inventory = find_scans(scans)
        pairing = pair_up(inventory, settings)
        if glucose:
            pairing = with_glucose(pairing, read_glucose(glucose))
        if dry_run and running.as_json:
            return print_json({"pairing": [patient.model_dump() for patient in pairing]})
        if dry_run:
            return print_view(views.pairing_view(pairing, inventory.other_files))
        with progress_bar(running) as progress:
            result = extraction.extract(scans, pairing, settings, kept, progress)
    if not result.measured:
        raise InputError(f"No scan could be measured. {result.failed[0].id}: {result.failed[0].problem}")
    view = views.view(result, stability.min_icc)
    if out:
        write_whole(out, to_csv(result.table(stability.min_icc)))
    if report:
        write_whole(report, render_html(view.title, [view]).encode())
    if out and not result.failed:
        shutil.rmtree(kept)
    print_notes(views.passed_over(inventory.other_files))
    if not out:
        print_notes(["To save the features, run this again with --out features.csv. Nothing will be redone."])
    return print_json(result.summary(stability.min_icc)) if running.as_json else print_view(view)


@command()
def robustness(
    files: Files,
    second: Annotated[Path, typer.Option(help="The same features from another reader, or from a retest.")],
    stability: Stability,
    spec: CohortSpec,
    running: Running,
) -> None:
    """Give each feature's ICC between a cohort and a second table of the same patients."""
    from radiomics_core.reading.load import load_cohort
    from radiomics_core.scans.robustness import compare_readings
    from radiomics_core.views.blocks import View
    from radiomics_core.views.extract import robustness_blocks

    result = compare_readings(load_cohort(files, spec), second)
    if running.as_json:
        print_json(result.model_dump() | {"unstable": result.unstable(stability.min_icc)})
    else:
        print_view(View("Robustness", robustness_blocks(result, stability.min_icc, folded=False)))


def _kept_folder(folder: Path) -> Path:
    from radiomics_core.workspace.store import data_folder

    data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return data_folder() / "extractions" / hashlib.sha256(bytes(folder.resolve())).hexdigest()[:32]


@contextmanager
def _unzipped(source: Path) -> Iterator[Path]:
    from radiomics_core.scans.archive import unpack

    if not source.is_file():
        yield source
        return
    if source.suffix.lower() != ".zip":
        raise InputError(f"{source} is a file. Give the folder that holds the scans, or a zip of it.")
    with TemporaryDirectory() as scratch:
        unpack(source, Path(scratch, source.stem))
        yield Path(scratch, source.stem)
