"""The dashboard: navigation and the access gate. Start it with `radiomics-workbench` or `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from pages.components.frame import show_error, show_sidebar
from pages.components.server import server

HERE = Path(__file__).parent
PAGES = {
    "Data": [("upload", "Upload", "upload_file"), ("scans", "Scans", "radiology")],
    "Prepare": [("harmonisation", "Harmonisation", "tune"), ("clearance", "Clearance", "verified")],
    "Model": [
        ("selection", "Feature selection", "checklist"),
        ("lasso", "LASSO", "filter_alt"),
        ("comparison", "Model comparison", "leaderboard"),
    ],
    "Use": [
        ("validation", "Validation", "fact_check"),
        ("report", "Report", "description"),
        ("library", "My work", "folder_open"),
    ],
}


def main() -> None:
    # With fastReruns off, a tab's callbacks and fragments run only once this has returned.
    try:
        with server().loader.afterwards():
            _show_page()
    finally:
        server().warm_up.first_page_drawn.set()


def _show_page() -> None:
    # First of all, or the page's Material icon would be fetched from Google for the browser's tab.
    st.set_page_config(page_icon=HERE / "assets" / "icon.svg", layout="wide")
    page = st.navigation(
        {
            group: [
                st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:", default=name == "upload")
                for name, title, icon in pages
            ]
            for group, pages in PAGES.items()
        },
        expanded=True,
    )
    st.set_page_config(page_title=f"{page.title} · Radiomics Workbench")
    st.logo(HERE / "assets" / "logo.svg", icon_image=HERE / "assets" / "icon.svg", size="large")
    st.html(HERE / "assets" / "style.css")
    st.title(page.title, anchor=False)
    show_sidebar()
    # The first page starts no threads, so it need not wait for the libraries that it does not use.
    if page.url_path:
        server().loader.finish()
    page.run()


app = st.App(main, middleware=server().middleware(), lifespan=server().lifespan, on_script_error=show_error)
