"""Turns a function into a command, and its Settings parameters into options."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from radiomics_core.base.errors import InputError
from radiomics_core.base.settings import Settings
from radiomics_core.catalogue.analysis import Analysis

app = typer.Typer(
    help="Radiomics Workbench. With no command, it starts the dashboard.",
    add_completion=False,
    pretty_exceptions_enable=False,
)

Files = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Tables; several are joined by patient id.")
]
Function = Callable[..., None]


def command(analysis: Analysis | None = None, **kinds: type[Settings]) -> Callable[[Function], Function]:
    """Named and described as `analysis`, or else as the function. A setting in two parameters is one option.

    `kinds` narrows the type of a Settings parameter.
    """
    flags = analysis.flags if analysis else {}

    def register(function: Function) -> Function:
        own: list[inspect.Parameter] = []
        groups: dict[str, type[Settings]] = {}
        for parameter in inspect.signature(function).parameters.values():
            if isinstance(parameter.annotation, type) and issubclass(parameter.annotation, Settings):
                groups[parameter.name] = kinds.get(parameter.name, parameter.annotation)
            else:
                own.append(parameter.replace(kind=parameter.KEYWORD_ONLY))
        owners = {field: group for group in reversed(groups.values()) for field in group.controls()}

        def run(**given: Any) -> None:
            values = {field: _parsed(group, field, given.pop(field)) for field, group in owners.items()}
            for parameter, group in groups.items():
                given[parameter] = group(
                    **{field: values[field] for field in group.controls() if values[field] is not None}
                )
            function(**given)

        options = [_option(group, field, flags.get(field)) for field, group in owners.items()]
        parameters = own + options
        run.__dict__["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        name, help = (analysis.name, analysis.help) if analysis else (function.__name__, function.__doc__)
        app.command(name, help=help)(run)
        return function

    return register


def _option(group: type[Settings], field: str, extra_flag: str | None) -> inspect.Parameter:
    control, kind, default = group.controls()[field], group.kind_of(field), group.field(field).default
    flag = "--json" if field == "as_json" else "--" + field.replace("_", "-")  # pydantic reserves `json`
    if kind is bool and default is not False:
        flag = f"{flag}/--no-{flag[2:]}"
    choices = f" Choices: {', '.join(control.choices)}." if control.choices else ""
    shown = (
        ",".join(default) if isinstance(default, tuple) else str(default) if default or default == 0 else ""
    )
    option = typer.Option(
        *filter(None, [extra_flag, flag]),
        help=control.help + choices,
        metavar={tuple: "A,B", dict: "KEY=VALUE"}.get(kind),
        show_default=kind is not bool and (shown or False),
        rich_help_panel=vars(group.owners()[field]).get("topic", "Options"),
    )
    typed: Any = list[str] if kind in (tuple, dict) else kind
    return inspect.Parameter(
        field, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[typed | None, option]
    )


def _parsed(group: type[Settings], field: str, value: Any) -> Any:
    kind = group.kind_of(field)
    if value is None or kind not in (tuple, dict):
        return value
    if kind is tuple:
        return tuple(item.strip() for text in value for item in text.split(",") if item.strip())
    if not all("=" in pair for pair in value):
        raise InputError(f"--{field.replace('_', '-')} takes KEY=VALUE, not {' '.join(value)!r}.")
    return dict(pair.split("=", 1) for pair in value)
