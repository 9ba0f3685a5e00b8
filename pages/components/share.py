"""The Share button: a link to a frozen copy of a view, or the same copy as one file."""

from dataclasses import replace
from urllib.parse import urlsplit

import streamlit as st

from pages.components import session
from pages.components.render import file_name
from pages.components.server import server
from radiomics_core.base.settings import Settings
from radiomics_core.server.gate import LINK_PATH
from radiomics_core.server.settings import is_loopback
from radiomics_core.views.blocks import View
from radiomics_core.workspace.describe import settings_table
from radiomics_core.workspace.stored_settings import in_words


def link_address(link_id: str) -> str:
    origin = server().settings.origin or st.context.headers.get("origin", "")
    return f"{origin}{LINK_PATH}{link_id}"


def links_reach_others() -> bool:
    return not is_loopback(urlsplit(link_address("")).hostname)


@st.fragment
def share_button(
    view: View, key: str, settings: Settings | None = None, cohort_id: str | None = None
) -> None:
    """`settings` are listed under the shared view. The link is deleted with its cohort: the open one by default."""

    def html() -> str:
        from radiomics_core.report.html import render_html

        listed = [settings_table(in_words(settings))] if settings else []
        return render_html(view.title, [replace(view, blocks=[*view.blocks, *listed])])

    with st.popover("Share", icon=":material/share:", key=f"{key}.share"):
        st.write("Share a read-only copy of this result. It holds summaries only: no patient's id or row.")
        by_link = links_reach_others()
        if by_link:
            st.info(
                "A link opens without signing in, for anyone who can reach this server. The file works anywhere."
            )
        else:
            st.info("To reach a colleague, send the file. A link opens only on this computer.")
        row = st.container(horizontal=True)
        row.download_button(
            "Download as one file",
            html,
            file_name(view.title, "html"),
            "text/html",
            f"{key}.share.file",
            on_click="ignore",
            type="secondary" if by_link else "primary",
            icon=":material/download:",
        )
        if row.button(
            "Create a link",
            f"{key}.share.link",
            type="primary" if by_link else "secondary",
            icon=":material/link:",
        ):
            link_id = session.workspace().create_link(
                cohort_id or session.current_cohort_id(), view.title, html()
            )
            st.code(link_address(link_id), language=None, wrap_lines=True)
            st.caption("The link never changes. You can revoke it in My work.")
