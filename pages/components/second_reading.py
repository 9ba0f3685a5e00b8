"""Robustness of the open cohort's features against another reader's table, or a retest."""

import streamlit as st

from pages.components import session
from pages.components.forms import settings_form
from pages.components.render import show
from pages.components.text import plain
from radiomics_core.base.errors import InputError
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.spec import SourceFile
from radiomics_core.scans.robustness import compare_readings
from radiomics_core.scans.settings import Stability
from radiomics_core.views.blocks import View
from radiomics_core.views.extract import robustness_blocks

_KEY = "scans.second_reading"


def compare_with_second_reading() -> None:
    cohort = session.current_cohort()
    if cohort is None or not cohort.roles.radiomic:
        st.info("This compares a cohort's features with a second reading. Open a cohort with features first.")
        st.page_link("pages/upload.py", label="Go to Upload", icon=":material/upload_file:")
        return
    st.markdown(
        f"Do the features of **{plain(cohort.name)}** hold when another reader draws the contours, or when the "
        "scan is repeated? A part of the patients is enough."
    )
    table = st.file_uploader("A second table, with the same patient ids and feature names", key=_KEY)
    if table is None:
        return
    try:
        robustness = compare_readings(cohort, SourceFile(table.name, table.getvalue()))
    except InputError as error:
        st.error(plain(error))
        return
    min_icc = settings_form(Stability(), ["min_icc"], _KEY).min_icc
    if absent := len(cohort.roles.radiomic) - len(robustness.icc):
        st.caption(f"Features that the second table lacks, and that are kept untested: {absent:,}.")
    show(View("Second reading", robustness_blocks(robustness, min_icc)), _KEY)
    if unstable := robustness.unstable(min_icc):
        st.button(
            "Drop them from the cohort",
            type="primary",
            help="They become ignored columns, which you can undo on the Upload page.",
            on_click=_ignore,
            args=(cohort, unstable),
        )


def _ignore(cohort: Cohort, features: list[str]) -> None:
    kept = tuple(name for name in cohort.roles.radiomic if name not in features)
    ignored = tuple(name for name in cohort.table if name in {*cohort.roles.ignored, *features})
    session.change_roles(cohort, radiomic=kept, ignored=ignored)
    st.toast(f"Features now ignored: {len(features):,}.")
