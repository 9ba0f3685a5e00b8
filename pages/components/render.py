"""Draws a View with Streamlit."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import pandas as pd
import streamlit as st

from pages.components.text import plain
from radiomics_core.base.tables import as_text, to_csv
from radiomics_core.figures.style import CHART_CONFIG
from radiomics_core.views.blocks import Block, Chart, Facts, Heading, Notes, Paragraph, Table, Verdict, View

_ALERTS = {"good": st.success, "neutral": st.info, "caution": st.warning}
_MOST_ROWS_AS_TEXT = 50


def show(view: View, key: str = "") -> None:
    """`key` tells apart two views with the same title on one page."""
    numbered = [(f"{key}.{view.title}.{index}", block) for index, block in enumerate(view.blocks)]
    for side_by_side, run in groupby(numbered, lambda item: getattr(item[1], "half_width", False)):
        columns: Sequence[Any] = ()
        for position, (block_key, block) in enumerate(run):
            if side_by_side and position % 2 == 0:
                columns = st.columns(2)
            with columns[position % 2] if side_by_side else st.container():
                _show_block(block, block_key)


def file_name(title: str, suffix: str) -> str:
    return f"{re.sub(r'[^a-z0-9]+', '_', title.lower()).strip('_')[:60] or 'result'}.{suffix}"


def download_table(label: str, frame: pd.DataFrame, name: str, **style: Any) -> None:
    st.download_button(
        label,
        lambda: to_csv(frame),
        name,
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
        **style,
    )


def _show_block(block: Block, key: str) -> None:
    match block:
        case Verdict():
            _ALERTS[block.tone](plain(block.text))
        case Heading():
            st.subheader(plain(block.text), anchor=False)
        case Paragraph():
            st.markdown(plain(block.text))
        case Facts():
            row = st.container(horizontal=True, gap="medium")
            for fact in block.items:
                row.metric(
                    plain(fact.label), plain(fact.value), help=plain(fact.help) or None, width="content"
                )
        case Notes() if block.items:
            st.caption("\n".join(f"- {plain(note)}" for note in block.items))
        case Chart():
            st.markdown(f"**{plain(block.title)}**")
            st.plotly_chart(block.draw(), config=CHART_CONFIG, key=key, alt=block.title)
            _show_caption(block.caption)
        case Table(folded=True):
            fold = st.expander(plain(block.title), key=f"{key}.fold", on_change="rerun")
            if fold.open:
                with fold:
                    _show_table(block)
                    _offer_csv(block, key)
        case Table():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{plain(block.title)}**", width="stretch")
                _offer_csv(block, key)
            _show_table(block)


def _show_table(table: Table) -> None:
    if table.frame.empty:
        st.caption("None.")
    elif len(table.frame) <= _MOST_ROWS_AS_TEXT:
        # Unlike the grid, HTML wraps long names, and a screen reader can read it.
        cells = as_text(table.frame).to_html(index=False, escape=True, border=0)
        st.html(f'<div class="result-table" tabindex="0">{cells}</div>')
    else:
        st.dataframe(table.frame, hide_index=True, placeholder="")
    _show_caption(table.caption)


def _offer_csv(table: Table, key: str) -> None:
    download_table("CSV", table.frame, file_name(table.title, "csv"), key=f"{key}.download", type="tertiary")


def _show_caption(caption: str) -> None:
    if caption:
        st.caption(plain(caption))
