"""Where files and the demo cohorts come in."""

import streamlit as st

from pages.components.text import plain
from pages.components.upload import draft
from radiomics_core.base.phrases import listed
from radiomics_core.cohort.choices import distinct
from radiomics_core.cohort.spec import CohortSpec, SourceFile
from radiomics_core.files.limits import MOST_BYTES

_FORMATS = "CSV, TSV, Excel, SPSS, Stata or Parquet. Several files are joined by patient id."
_UPLOADS = "upload.count"


def show_start(sources: draft.Sources | None, can_add: bool = True) -> None:
    if sources is None:
        st.markdown(
            "Start with a table that has a row for each patient: radiomic features, clinical variables and the "
            "outcome. They may be in separate files, just as you saved them."
        )
        _uploader("Choose your files", [], CohortSpec())
        st.caption(_FORMATS)
        st.subheader("No data at hand?", anchor=False)
        _demo_buttons()
        return
    adding, starting = st.columns(2)
    with adding:
        _uploader("Add a file to this cohort", *sources, disabled=not can_add)
        st.caption(f"So far: {plain(listed(file.name for file in sources[0]))}")
    with starting:
        _uploader("Start a new cohort", [], CohortSpec())
        _demo_buttons(compact=True)


def _uploader(label: str, files: list[SourceFile], spec: CohortSpec, disabled: bool = False) -> None:
    # A new key empties the uploader.
    key = f"upload.{label}.{st.session_state.get(_UPLOADS, 0)}"

    def take() -> None:
        st.session_state[_UPLOADS] = st.session_state.get(_UPLOADS, 0) + 1
        together = list(files)
        for upload in st.session_state[key]:
            if all(upload.getvalue() != file.content for file in together):
                name = distinct([*(file.name for file in together), upload.name])[-1]
                together.append(SourceFile(name, upload.getvalue()))
        if together:
            draft.propose(together, spec)

    st.file_uploader(
        label,
        accept_multiple_files=True,
        key=key,
        disabled=disabled,
        on_change=take,
        help=_FORMATS,
        max_upload_size=MOST_BYTES >> 20,
    )


def _demo_buttons(compact: bool = False) -> None:
    demos = {
        "radiomic": (
            "Synthetic radiomics demo",
            "260 patients, 101 features, five scanners.",
        ),
        "clinical": ("Synthetic clinical demo", "81 patients, 18 clinical variables."),
    }
    row = st.container(horizontal=True, gap="medium")
    for kind, (label, description) in demos.items():
        with row.container(width="content" if compact else 320, border=not compact):
            st.button(
                label,
                on_click=_open_demo,
                args=[kind],
                type="tertiary" if compact else "secondary",
                icon=":material/science:",
            )
            if not compact:
                st.caption(description)


def _open_demo(kind: str) -> None:
    from radiomics_core.reading import demo

    draft.propose(*(demo.radiomic_sources() if kind == "radiomic" else demo.clinical_sources()))
