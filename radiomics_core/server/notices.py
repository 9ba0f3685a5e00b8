"""The few pages that are served without the dashboard: signing in, and refusals."""

from functools import cache
from pathlib import Path
from typing import Literal

from jinja2 import Template
from starlette.responses import HTMLResponse


def notice(text: str, status: int, form: Literal["key", "login"] | None = None) -> HTMLResponse:
    return HTMLResponse(_template().render(text=text, form=form), status, {"Cache-Control": "no-store"})


@cache
def _template() -> Template:
    return Template(Path(__file__).with_name("notice.html").read_text(), autoescape=True)
