"""Runs and their settings in the words that the pages use."""

import time

import pandas as pd

from radiomics_core.base.settings import Settings
from radiomics_core.catalogue import view_of
from radiomics_core.views.blocks import Facts, Table, Verdict, View
from radiomics_core.workspace.entries import Entry, RunEntry
from radiomics_core.workspace.runner import Job
from radiomics_core.workspace.stored_settings import Words, in_words
from radiomics_core.workspace.workspace import Workspace

EARLIER_METHOD = (
    "Made by an earlier method. These are the numbers that it gave; the current one may give others."
)


def view_of_run(space: Workspace, run: RunEntry) -> View:
    """Of a finished run. The mark is part of the view, so it goes wherever the view is shared."""
    if run.analysis:
        view = view_of(space.result(run, run.analysis.load))
        return View(view.title, [*view.blocks, settings_table(run.settings_in_words)])
    view = space.stored_run(run).view
    return View(
        view.title, [Verdict(EARLIER_METHOD, "caution"), *view.blocks, settings_table(run.settings_in_words)]
    )


def settings_table(words: Words) -> Table:
    rows = [(word["label"], word["value"]) for word in words.values()]
    return Table("Settings", pd.DataFrame(rows, columns=["Setting", "Value"]), folded=True)


def changed_settings(before: Settings, after: Settings) -> list[str]:
    old, new = in_words(before), in_words(after)
    return [f"{word['label']} = {word['value']}" for name, word in new.items() if word != old[name]]


def departures(words: Words) -> list[str]:
    """From the defaults."""
    return [f"{word['label']} = {word['value']}" for word in words.values() if not word["is_default"]]


def differences(views: list[View], settings: list[Words]) -> View:
    """Two runs' headline figures, and the settings in which they differ."""
    first, second = (
        {fact.label: fact.value for block in view.blocks if isinstance(block, Facts) for fact in block.items}
        for view in views
    )
    figures = [[label, first.get(label, ""), second.get(label, "")] for label in first | second]
    changed = [
        [word["label"], word["value"], other["value"]]
        for name, word in settings[0].items()
        if (other := settings[1].get(name, word))["value"] != word["value"]
    ]
    tables = [
        Table(title, pd.DataFrame(rows, columns=[heading, "First run", "Second run"]))
        for title, heading, rows in [
            ("Headline figures", "Figure", figures),
            ("Settings that differ", "Setting", changed),
        ]
        if rows
    ]
    return View("Two runs", [*tables])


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
