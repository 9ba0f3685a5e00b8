"""A View says what to show of a result. Pages, the terminal, links and reports each render the same View.

All text here is plain text, users' names and levels included. Escaping is the renderer's job.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, Self

import pandas as pd
from plotly import graph_objects as go


@dataclass(frozen=True)
class Verdict:
    """The answer, in a plain sentence."""

    text: str
    tone: Literal["good", "neutral", "caution"] = "neutral"


@dataclass(frozen=True)
class Fact:
    label: str
    value: str
    help: str = ""


@dataclass(frozen=True)
class Facts:
    items: list[Fact]


@dataclass(frozen=True)
class Chart:
    title: str
    draw: Callable[[], go.Figure]  # called only where the chart is shown
    caption: str = ""
    half_width: bool = False
    private: bool = False  # holds ids or single patients' values


@dataclass(frozen=True)
class Table:
    title: str
    frame: pd.DataFrame  # readable headers; the index is not shown; floats are rounded when rendered
    caption: str = ""
    folded: bool = False  # detail that a page shows on request and the terminal leaves out
    private: bool = False


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Notes:
    items: list[str]
    private: bool = False


Block = Verdict | Facts | Chart | Table | Heading | Paragraph | Notes


@dataclass(frozen=True)
class View:
    title: str
    blocks: list[Block]

    def public(self) -> Self:
        """What may leave the owner's screen: summaries only."""
        return replace(self, blocks=[block for block in self.blocks if not getattr(block, "private", False)])
