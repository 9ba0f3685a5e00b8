"""Features from images and contours, for users who have no table yet."""

import streamlit as st

from pages.components.scan_batch import work_on_scans
from pages.components.second_reading import compare_with_second_reading
from radiomics_core.scans import INSTALL_COMMAND, extra_is_installed

from_scans, second_reading = st.tabs(["Features from scans", "Compare with a second reading"])
with from_scans:
    if extra_is_installed():
        work_on_scans()
    else:
        st.info(
            "Reading scans needs an optional extra. In your clone of the project, run this command, "
            "then start the dashboard again."
        )
        st.code(INSTALL_COMMAND, "bash")
with second_reading:
    compare_with_second_reading()
