"""How the API's functions take settings as keyword arguments, and show them in `help()`."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from radiomics_core.base.settings import Control, Settings
from radiomics_core.catalogue.analysis import Analysis
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.running.progress import Progress

Function = TypeVar("Function", bound=Callable[..., Any])


def run(
    analysis: Analysis,
    cohort: Cohort,
    workers: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Any:
    return analysis.run(cohort, analysis.settings(**settings), Progress(workers, scheduler))


def takes(*kinds: type[Settings]) -> Callable[[Function], Function]:
    """Spells out a function's `**` parameter, in its signature and its docstring, as the settings of `kinds`."""
    fields = {name: kind.field(name) for kind in kinds for name in kind.controls()}
    keywords = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=field.default, annotation=field.annotation
        )
        for name, field in fields.items()
    ]
    lines = [_explained(name, control) for kind in kinds for name, control in kind.controls().items()]

    def spell_out(function: Function) -> Function:
        signature = inspect.signature(function)
        named = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
        vars(function)["__signature__"] = signature.replace(parameters=[*named, *keywords])
        function.__doc__ = "\n".join([function.__doc__ or "", "", *lines])
        return function

    return spell_out


def _explained(name: str, control: Control) -> str:
    choices = f" One of: {', '.join(control.choices)}." if control.choices else ""
    bounds = " From {} to {}.".format(*control.bounds) if control.bounds else ""
    return f"{name}: {control.help}{choices}{bounds}"
