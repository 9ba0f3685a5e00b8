"""A setting's default, bounds and help are written once; widgets and options are made from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Self, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from radiomics_core.base.errors import InputError

Part = TypeVar("Part", bound="Settings")


@dataclass(frozen=True)
class Control:
    """What a user may set a field to."""

    label: str
    help: str
    bounds: tuple[float, float] | None = None
    step: float | None = None
    choices: Mapping[str, str] | None = None  # value -> label
    unset: str = "Automatic"  # what None means


def setting(
    default: Any,
    label: str,
    help: str,
    *,
    bounds: tuple[float, float] | None = None,
    step: float | None = None,
    choices: Mapping[str, str] | None = None,
    unset: str = Control.unset,
) -> Any:
    field: Any = Field(default)
    field.metadata.append(Control(label, help, bounds, step, choices, unset))
    return field


class Settings(BaseModel):
    """Frozen and flat. Groups of settings combine by inheritance, and `part` takes one group out again."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**{name: self._listed(name, value) for name, value in values.items()})
        except ValidationError as error:
            raise InputError(" ".join(_explain(problem) for problem in error.errors())) from None

    @classmethod
    @cache
    def controls(cls) -> dict[str, Control]:
        return {
            name: control
            for name, field in cls.model_fields.items()
            for control in field.metadata
            if isinstance(control, Control)
        }

    @classmethod
    @cache
    def kind_of(cls, name: str) -> Any:
        """The setting's type, without `| None` and without its items' types."""
        kind = cls.model_fields[name].annotation
        if isinstance(kind, UnionType):
            kind = next(member for member in get_args(kind) if member is not NoneType)
        return get_origin(kind) or kind

    @classmethod
    def _listed(cls, name: str, value: Any) -> Any:
        """One value stands for a list of one."""
        is_single = isinstance(value, str | int) and name in cls.__pydantic_fields__
        return (value,) if is_single and cls.kind_of(name) is tuple else value

    @model_validator(mode="after")
    def _check_controls(self) -> Self:
        for name, control in self.controls().items():
            value = getattr(self, name)
            for item in value if isinstance(value, tuple) else [value]:
                if item is None:
                    continue
                if control.bounds and not control.bounds[0] <= item <= control.bounds[1]:
                    low, high = control.bounds
                    raise ValueError(f"{name} must be between {low} and {high}, not {item}.")
                if control.choices and item not in control.choices:
                    raise ValueError(f"{name} must be one of {', '.join(control.choices)}, not {item!r}.")
        return self

    def replace(self, **changes: Any) -> Self:
        return type(self)(**{**dict(self), **changes})

    def part(self, group: type[Part], **changes: Any) -> Part:
        """Settings of another class, from the fields that the two share."""
        shared = {name: value for name, value in self if name in group.model_fields}
        return group(**{**shared, **changes})


def _explain(problem: Any) -> str:
    name = ".".join(map(str, problem["loc"]))
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    if problem["type"] == "extra_forbidden":
        return f"There is no setting called {name}."
    if problem["type"] == "missing":
        return f"{name} is needed."
    return f"{name}: {problem['msg']}, not {problem['input']!r}."


class Seeded(Settings):
    seed: int = setting(0, "Random seed", "The same seed gives the same numbers.", bounds=(0, 2**31 - 1))
