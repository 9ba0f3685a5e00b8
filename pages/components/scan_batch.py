"""From a zip or a folder, through the pairing and the settings, to the background run."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from pages.components import session
from pages.components.forms import setting_widget, settings_form
from pages.components.render import show
from pages.components.runs import background_job
from pages.components.scan_result import show_extraction, show_so_far
from pages.components.server import server
from pages.components.streamlit_private import release_upload
from pages.components.text import plain
from radiomics_core.base.errors import InputError
from radiomics_core.cohort.spec import SourceFile
from radiomics_core.scans.archive import LIMITS
from radiomics_core.scans.batch import Batch
from radiomics_core.scans.glucose import read_glucose
from radiomics_core.scans.pairing import Pair
from radiomics_core.scans.result import Extraction
from radiomics_core.scans.settings import ExtractionSettings
from radiomics_core.views.extract import pairing_view
from radiomics_core.workspace.entries import Request, RunEntry
from radiomics_core.workspace.runner import Job

_TITLE = "Features from scans"
_UPLOADS = "scans.uploads"
_LAYOUT = """
- **NIfTI or NRRD:** a folder for each patient, such as `P01/image.nii.gz` and `P01/mask.nii.gz`, or one folder
  with `P01.nii.gz` and `P01_mask.nii.gz`. PET must already be in SUV.
- **DICOM:** each patient's series and RTSTRUCT, in any folders. PET is converted to SUV, and the scanner is noted.

Names and birth dates in the files are not kept. Uploaded scans are deleted once they are processed.
"""


def work_on_scans() -> None:
    scratch = session.workspace().scratch_folder("scans")
    batch = Batch.load(scratch)
    if batch is None:
        _ask_for_scans(scratch)
        return
    run, job = _find_run(batch)
    finished = run is not None and run.status == "finished"
    if not (batch.has_scans or job or finished):  # its result was deleted in My work
        batch.discard()
        st.rerun()
    if not job:
        _offer_other_scans(batch, finished)
    if batch.has_scans and not job:
        with st.expander("Settings and pairing") if finished else st.container():
            try:
                batch = _ask_for_settings(batch)
            except InputError as error:
                st.error(plain(error))
                return
            show(pairing_view(batch.pairing, batch.inventory.other_files))
        if not any(isinstance(patient, Pair) for patient in batch.pairing):
            return
    label = "Resume extraction" if run and not finished else "Extract features"
    result = background_job(
        batch.key, _TITLE, batch.extract, Extraction.model_validate_json, label, show_so_far
    )
    if result:
        show_extraction(result, batch.key)


def _find_run(batch: Batch) -> tuple[RunEntry | None, Job | None]:
    space = session.workspace()
    return server().runner.find(space, Request("job", _TITLE, batch.key).run_id(space.owner))


def _ask_for_scans(scratch: Path) -> None:
    st.markdown("No feature table yet? Give each patient's image and tumour contour, and get one here.")
    key = f"{_UPLOADS}.{st.session_state.setdefault(_UPLOADS, 0)}"
    archive = st.file_uploader(f"A zip of scans, with at most {LIMITS}", "zip", key=key)
    if archive and _read(lambda: Batch.from_zip(scratch, archive)):
        st.session_state[_UPLOADS] += 1  # a new key empties the uploader
        release_upload(archive)
        st.rerun()
    if session.on_own_machine():
        row = st.form("scans.folder", border=False).container(horizontal=True, vertical_alignment="bottom")
        folder = row.text_input("Or a folder on this computer", help="It is only read, never changed.")
        folder = folder.strip().strip('"')  # as Windows copies paths
        asked = row.form_submit_button("Read folder") and folder
        if asked and _read(lambda: Batch.from_folder(scratch, Path(folder))):
            st.rerun()
    st.markdown(_LAYOUT)


def _read(start: Callable[[], Batch]) -> Batch | None:
    try:
        with st.spinner("Looking for images and contours..."):
            return start()
    except InputError as error:
        st.error(plain(error))
        return None


def _offer_other_scans(batch: Batch, finished: bool) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    if folder := batch.choices.own_folder:
        row.caption(plain(f"Scans in {folder}"), width="stretch")
        again = row.button("Read the folder again")
        if again and _read(lambda: Batch.from_folder(batch.scratch, folder, batch.choices.settings)):
            st.rerun()
    elif batch.has_scans:
        row.caption("The uploaded scans will be deleted once they are processed.", width="stretch")
    else:
        row.caption("The uploaded scans have been deleted.", width="stretch")
    with row.popover("Start again"):
        lost = "the features shown here, so download them or use them as a cohort first" if finished else ""
        st.markdown(f"This discards {lost or 'any uploaded scans and unfinished work'}.")
        st.button("Discard and start again", on_click=_discard, args=[batch])


def _discard(batch: Batch) -> None:
    run, _ = _find_run(batch)
    if run:
        server().runner.delete(session.workspace(), run)
    batch.discard()


def _ask_for_settings(batch: Batch) -> Batch:
    settings, key = batch.choices.settings, f"scans.{batch.choices.token}"
    kind, structure, robustness = st.columns(3, vertical_alignment="bottom")
    with kind:
        preset = setting_widget(ExtractionSettings, "preset", settings.preset, key)
    if preset != settings.preset:
        settings = ExtractionSettings(preset=preset)
    names = {name: f"{name} ({count})" for name, count in batch.inventory.structure_names().items()}
    with structure:
        only = tuple(names) if len(names) == 1 else ()
        chosen = setting_widget(ExtractionSettings, "structure", settings.structure or only, key, names)
    with robustness:
        tested = setting_widget(ExtractionSettings, "robustness", settings.robustness, key)
    with st.expander("More settings"):
        settings = _more_settings(settings.replace(structure=chosen, robustness=tested), f"{key}.{preset}")
        glucose = _ask_for_glucose(batch, key) if preset == "pet" else None
    return batch.choose(settings.replace(glucose_corrected=glucose is not None), glucose or {})


def _more_settings(settings: ExtractionSettings, key: str) -> ExtractionSettings:
    by_width = st.session_state.get(f"{key}.binning", settings.binning) == "width"
    names = [
        "voxel_size",
        "interpolation",
        "contour_change",
        "binning",
        "bin_width" if by_width else "bin_count",
    ]
    names += ["normalise", "lowest_intensity", "highest_intensity", "label", "series"]
    return settings_form(settings_form(settings, names, key), ["families"], key, per_row=1)


def _ask_for_glucose(batch: Batch, key: str) -> dict[str, float] | None:
    help = "SUV is multiplied by glucose / 5 mmol/L."
    if not st.toggle(
        "Correct SUV for glucose", batch.choices.settings.glucose_corrected, f"{key}.glucose", help
    ):
        return None
    table = st.file_uploader('A table with patient ids and a column "glucose" in mmol/L', key=f"{key}.levels")
    return read_glucose(SourceFile(table.name, table.getvalue())) if table else batch.choices.glucose
