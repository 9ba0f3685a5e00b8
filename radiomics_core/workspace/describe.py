"""Runs and their settings in the words that the pages use."""

import time
from typing import Any

import pandas as pd

from radiomics_core.base.settings import Settings
from radiomics_core.catalogue import view_of
from radiomics_core.views.blocks import Facts, Table, View
from radiomics_core.workspace.entries import Entry, RunEntry
from radiomics_core.workspace.runner import Job


def in_words(settings: Settings) -> dict[str, str]:
    """Each setting's label and value."""
    return _in_words(type(settings), dict(settings))


def _in_words(kind: type[Settings], values: dict[str, Any]) -> dict[str, str]:
    words = {}
    for name, control in kind.controls().items():
        value = values[name]
        if value is None:
            text = control.unset
        elif isinstance(value, bool):
            text = "Yes" if value else "No"
        elif isinstance(value, dict):
            text = ", ".join(f"{key}: {item}" for key, item in value.items()) or "None"
        else:
            items = value if isinstance(value, tuple) else [value]
            text = ", ".join((control.choices or {}).get(item, str(item)) for item in items) or "None"
        words[control.label] = text
    return words


def settings_table(settings: Settings) -> Table:
    return Table(
        "Settings", pd.DataFrame(in_words(settings).items(), columns=["Setting", "Value"]), folded=True
    )


def changed_settings(before: Settings, after: Settings) -> list[str]:
    old = in_words(before)
    return [f"{label} = {value}" for label, value in in_words(after).items() if value != old[label]]


def departures(settings: Settings) -> list[str]:
    """From the defaults."""
    kind = type(settings)
    usual = _in_words(kind, {name: kind.field(name).default for name in kind.controls()})
    return [f"{label} = {value}" for label, value in in_words(settings).items() if value != usual[label]]


def differences(first: Any, second: Any) -> View:
    """Two results' headline figures, and the settings in which they differ."""
    figures = [
        {
            fact.label: fact.value
            for block in view_of(result).blocks
            if isinstance(block, Facts)
            for fact in block.items
        }
        for result in (first, second)
    ]
    settings = [in_words(result.settings) for result in (first, second)]
    changed = [label for label, value in settings[0].items() if settings[1].get(label, value) != value]
    tables = [
        _side_by_side("Headline figures", "Figure", list(figures[0] | figures[1]), figures),
        _side_by_side("Settings that differ", "Setting", changed, settings),
    ]
    return View("Two runs", [table for table in tables if len(table.frame)])


def _side_by_side(title: str, heading: str, labels: list[str], sides: list[dict[str, str]]) -> Table:
    rows = [[label, *(side.get(label, "") for side in sides)] for label in labels]
    return Table(title, pd.DataFrame(rows, columns=[heading, "First run", "Second run"]))


def when(entry: Entry) -> str:
    return time.strftime("%d %b %Y, %H:%M", time.localtime(entry.created)).lstrip("0")


def duration(seconds: float) -> str:
    for unit, length in ("days", 86400), ("hours", 3600), ("minutes", 60):
        if seconds >= 1.5 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"


def progress_text(job: Job) -> str:
    if job.thread is None:
        return "Waiting for one of your earlier runs to finish"
    left = job.seconds_left()
    text = f"{job.stage or 'Preparing'}: {job.fraction:.0%}"
    return text if left is None else f"{text}, about {duration(left)} left"


def status_text(run: RunEntry, job: Job | None) -> str:
    if job:
        return f"Running ({job.fraction:.0%})" if job.thread else "Waiting"
    return "Interrupted" if run.status == "started" else run.status.capitalize()
