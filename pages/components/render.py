"""Draws a View with Streamlit."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import pandas as pd
import streamlit as st
from plotly import graph_objects as go

from pages.components.text import plain
from radiomics_core.figures.style import CHART_CONFIG
from radiomics_core.tables import as_text, to_csv
from radiomics_core.views.blocks import Block, Chart, Facts, Heading, Notes, Paragraph, Table, Verdict, View

_ALERTS = {"good": st.success, "neutral": st.info, "caution": st.warning}
_ROWS_WITHOUT_SCROLLING = 22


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


def show_chart(figure: go.Figure, key: str | None = None, title: str | None = None) -> None:
    st.plotly_chart(figure, config=CHART_CONFIG, key=key, alt=title)


def file_name(title: str, suffix: str) -> str:
    return f"{re.sub(r'[^a-z0-9]+', '_', title.lower()).strip('_')[:60] or 'result'}.{suffix}"


def download_table(label: str, frame: pd.DataFrame, name: str, key: str | None = None) -> None:
    st.download_button(
        label,
        lambda: to_csv(frame),
        name,
        "text/csv",
        key,
        on_click="ignore",
        icon=":material/download:",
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
            row = st.container(horizontal=True, gap="large")
            for fact in block.items:
                row.metric(
                    plain(fact.label), plain(fact.value), help=plain(fact.help) or None, width="content"
                )
        case Notes() if block.items:
            st.caption("\n".join(f"- {plain(note)}" for note in block.items))
        case Chart():
            st.markdown(f"**{plain(block.title)}**")
            show_chart(block.draw(), key, block.title)
            _show_caption(block.caption)
        case Table(folded=True):
            fold = st.expander(plain(block.title), key=f"{key}.fold", on_change="rerun")
            if fold.open:
                with fold:
                    _show_table(block, key)
        case Table():
            st.markdown(f"**{plain(block.title)}**")
            _show_table(block, key)


def _show_table(table: Table, key: str) -> None:
    fits = len(table.frame) <= _ROWS_WITHOUT_SCROLLING
    # A long table keeps its numbers, so that it sorts by value.
    frame = as_text(table.frame) if fits else table.frame
    st.dataframe(frame, hide_index=True, height="content" if fits else "auto", placeholder="")
    _show_caption(table.caption)
    download_table("Download as CSV", table.frame, file_name(table.title, "csv"), f"{key}.download")


def _show_caption(caption: str) -> None:
    if caption:
        st.caption(plain(caption))
