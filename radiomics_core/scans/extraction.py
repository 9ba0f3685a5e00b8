"""Extracts every patient, keeping each as it finishes so that a stopped run resumes."""

import hashlib
from pathlib import Path

from radiomics_core import __version__
from radiomics_core.base.errors import InputError
from radiomics_core.base.records import Record
from radiomics_core.base.writing import write_whole
from radiomics_core.running.progress import Progress
from radiomics_core.scans.pairing import Pair, Pairing, Unpaired
from radiomics_core.scans.result import Extraction, Measured
from radiomics_core.scans.settings import ExtractionSettings
from radiomics_core.scans.workers import Workers, measure_in_worker


def extract(
    folder: Path, pairing: Pairing, settings: ExtractionSettings, kept: Path, progress: Progress | None = None
) -> Extraction:
    """`folder` is only read. Finished patients are written to `kept`, and taken from it when unchanged."""
    progress = progress or Progress()
    kept.mkdir(mode=0o700, parents=True, exist_ok=True)
    unpaired = {patient.id: patient for patient in pairing if isinstance(patient, Unpaired)}
    pairs = [patient for patient in pairing if isinstance(patient, Pair)]
    finished: dict[str, Measured | Unpaired] = dict(unpaired)

    def so_far() -> Extraction:
        known = [finished[patient.id] for patient in pairing if patient.id in finished]
        return Extraction(
            settings=settings,
            measured=[patient for patient in known if isinstance(patient, Measured)],
            failed=[patient for patient in known if isinstance(patient, Unpaired)],
        )

    def stage() -> str:
        return f"{len(finished) - len(unpaired)} of {len(pairs)} patients done"

    def run(pair: Pair) -> None:
        try:
            finished[pair.id] = _kept_or_measured(folder, pair, settings, kept, workers)
        except InputError as error:
            finished[pair.id] = Unpaired(id=pair.id, problem=str(error))
        progress.stage = stage()
        progress.show(so_far)

    with Workers() as workers:
        list(progress.map(run, pairs, stage(), local=True))
    return so_far()


def _kept_or_measured(
    folder: Path, pair: Pair, settings: ExtractionSettings, kept: Path, workers: Workers
) -> Measured:
    path = kept / f"{_fingerprint(folder, pair, settings)}.json"
    if path.exists():
        return Measured.model_validate_json(path.read_bytes())
    measured = workers.run(measure_in_worker, folder, pair, settings)
    write_record(path, measured)
    return measured


def write_record(path: Path, record: Record) -> None:
    write_whole(path, record.model_dump_json().encode())


def _fingerprint(folder: Path, pair: Pair, settings: ExtractionSettings) -> str:
    """Choosing another structure for one patient does not redo the others."""
    digest = hashlib.sha256(repr((__version__, pair, settings.replace(structure=(), series=None))).encode())
    try:
        for name in (*pair.image.files, pair.structure.file):
            with (folder / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    except OSError:
        raise InputError("One of this patient's files has gone or cannot be opened.") from None
    return digest.hexdigest()
