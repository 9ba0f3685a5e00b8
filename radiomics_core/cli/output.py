"""What every command shares: the progress bar on standard error, and the result on standard output."""

import json
import math
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, ClassVar

from rich.console import Console

from radiomics_core.analyses.settings import Computing
from radiomics_core.base.settings import Seeded, setting
from radiomics_core.catalogue import view_of
from radiomics_core.running.compiling import COMPILING, when_compiling
from radiomics_core.running.progress import Progress

if TYPE_CHECKING:
    from radiomics_core.analyses.result import Result
    from radiomics_core.views.blocks import View


class Running(Computing, Seeded):
    topic: ClassVar[str] = "Running"

    as_json: bool = setting(False, "JSON", "Print one JSON object instead of tables.")


def console(stderr: bool = False) -> Console:
    """Users' text is never read as markup."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def progress_bar(running: Running) -> Iterator[Progress]:
    from rich import progress as bars

    progress = Progress(running.workers, running.scheduler)
    errors = console(stderr=True)
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TimeRemainingColumn(),
    )
    finished = threading.Event()
    with bars.Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("", total=1)

        def follow() -> None:
            while not finished.wait(0.1):
                bar.update(task, description=progress.stage, completed=progress.fraction)

        threading.Thread(target=follow, daemon=True).start()
        try:
            with when_compiling(lambda: print_notes([COMPILING])):
                yield progress
        finally:
            finished.set()


def print_result(result: "Result", running: Running) -> None:
    if running.as_json:
        print_json(result.summary())
    else:
        print_view(view_of(result))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        console(stderr=True).print(f"Note: {note}", soft_wrap=True)


def print_json(summary: dict[str, Any]) -> None:
    print(json.dumps(_strict(summary), indent=2))


def print_view(view: "View") -> None:
    from rich import box
    from rich.table import Table as RichTable

    from radiomics_core.base.tables import as_text
    from radiomics_core.views.blocks import Facts, Heading, Notes, Paragraph, Table, Verdict

    out = console()
    if not out.is_terminal:
        out.width = 200
    for block in view.blocks:
        match block:
            case Verdict() | Heading() | Paragraph():
                out.print(f"{block.text}\n", style="bold", soft_wrap=True)
            case Facts():
                out.print("".join(f"{fact.label}: {fact.value}\n" for fact in block.items))
            case Notes():
                out.print("".join(f"Note: {note}\n" for note in block.items), end="", soft_wrap=True)
            case Table(folded=False):
                grid = RichTable(title=block.title, title_justify="left", box=box.SIMPLE_HEAD)
                for name in block.frame:
                    grid.add_column(name, overflow="fold")
                for row in as_text(block.frame).itertuples(index=False):
                    grid.add_row(*row)
                out.print(grid)


def _strict(value: Any) -> Any:
    """JSON has no NaN: an undefined figure is null."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
