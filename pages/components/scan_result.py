"""A finished extraction: its contours, its robustness, and the way on to a cohort."""

import streamlit as st

from pages.components import session
from pages.components.forms import settings_form
from pages.components.render import download_table, show
from radiomics_core.base.tables import to_csv
from radiomics_core.cohort.spec import CohortSpec, SourceFile
from radiomics_core.scans.result import ID, Extraction
from radiomics_core.scans.settings import Stability
from radiomics_core.views import extract as views
from radiomics_core.views.blocks import View

_FILE_NAME = "scan_features.csv"


def show_so_far(result: Extraction) -> None:
    if result.measured or result.failed:
        show(View("So far", views.outcome_blocks(result)))


def show_extraction(result: Extraction, key: str) -> None:
    top = st.container()  # filled once the threshold is known
    min_icc = 0.0
    if result.measured:
        _show_contours(result, key)
    if robustness := result.robustness():
        st.subheader("Robustness to the contour", anchor=False)
        min_icc = settings_form(Stability(), ["min_icc"], key).min_icc
        show(View("Robustness", views.robustness_blocks(robustness, min_icc)), key)
    with top:
        show(View("Outcome", views.outcome_blocks(result, min_icc)), key)
    if not result.measured:
        return
    show(View("Details", views.detail_blocks(result, min_icc)), key)
    with top.container(horizontal=True):
        if st.button("Use as the cohort", type="primary"):
            _open_as_cohort(result, min_icc)
        download_table("Download the features", result.table(min_icc), _FILE_NAME)
    top.caption(
        "The cohort opens on the Upload page. Add your clinical sheet there; it is joined by patient id."
    )


def _show_contours(result: Extraction, key: str) -> None:
    pages, shown = views.slice_pages(result), 0
    if len(pages) > 1:
        spans = [f"{page[0].id} to {page[-1].id}" for page in pages]
        shown = st.columns(3)[0].selectbox(
            "Patients to show", range(len(pages)), format_func=spans.__getitem__, key=f"{key}.slices"
        )
    show(View("Contours", [views.slices_block(pages[shown])]), key)


def _open_as_cohort(result: Extraction, min_icc: float) -> None:
    from radiomics_core.reading.load import load_cohort

    files, spec = [SourceFile(_FILE_NAME, to_csv(result.table(min_icc)))], CohortSpec(id=ID)
    session.open_cohort(load_cohort(files, spec), files, spec)
    session.remember("extraction", result.reported_settings(min_icc))
    st.switch_page("pages/upload.py")
