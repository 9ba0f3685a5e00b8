"""A setting's default, bounds and help are written once; widgets and options are made from them."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from functools import cache
from inspect import get_annotations
from types import NoneType, UnionType
from typing import Any, ClassVar, Self, TypeVar, cast, get_args, get_origin

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    ValidationError,
    model_serializer,
    model_validator,
)
from pydantic.fields import FieldInfo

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

    def check(self, name: str, value: Any) -> None:
        if value is None:
            return
        if self.bounds and not self.bounds[0] <= value <= self.bounds[1]:
            raise ValueError(f"{name} must be between {self.bounds[0]} and {self.bounds[1]}, not {value}.")
        if self.choices and value not in self.choices:
            raise ValueError(f"{name} must be one of {', '.join(self.choices)}, not {value!r}.")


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
    """Frozen. A setting belongs to the class that declares it, so one name can mean two things in two classes.

    `includes` lists groups that something else owns, such as a model, and `group` hands one to its owner. Users
    and stored work know a group's settings by their plain names, as do the constructor, iteration and `[name]`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)
    includes: ClassVar[tuple[type["Settings"], ...]] = ()
    _groups: dict[type["Settings"], "Settings"] = {}

    def __init__(self, **values: Any) -> None:
        groups = {
            group: group(**{name: value for name, value in values.items() if name in group.owners()})
            for group in self.includes
        }
        own = {
            name: self._listed(name, value)
            for name, value in values.items()
            if name in type(self).model_fields or name not in self.owners()
        }
        try:
            super().__init__(**own)
        except ValidationError as error:
            raise InputError(" ".join(_explain(problem) for problem in error.errors())) from None
        self._groups = groups

    @classmethod
    @cache
    def owners(cls) -> dict[str, type["Settings"]]:
        """Every setting, and the class that first declared it."""
        owners = {
            name: next(base for base in reversed(cls.__mro__) if name in get_annotations(base))
            for name in cls.model_fields
        }
        for name, owner in (item for group in cls.includes for item in group.owners().items()):
            if owners.setdefault(name, owner) is not owner:
                raise TypeError(f"{owner.__name__} and {owners[name].__name__} both have a setting {name}.")
        return owners

    @classmethod
    @cache
    def field(cls, name: str) -> FieldInfo:
        return (cls if name in cls.model_fields else cls.owners()[name]).model_fields[name]

    @classmethod
    @cache
    def controls(cls) -> dict[str, Control]:
        return {
            name: control
            for name in cls.owners()
            for control in cls.field(name).metadata
            if isinstance(control, Control)
        }

    @classmethod
    @cache
    def kind_of(cls, name: str) -> Any:
        """The setting's type, without `| None` and without its items' types."""
        kind = cls.field(name).annotation
        if isinstance(kind, UnionType):
            kind = next(member for member in get_args(kind) if member is not NoneType)
        return get_origin(kind) or kind

    @classmethod
    def _listed(cls, name: str, value: Any) -> Any:
        """One value stands for a list of one."""
        is_single = isinstance(value, str | int) and name in cls.owners()
        return (value,) if is_single and cls.kind_of(name) is tuple else value

    @model_validator(mode="after")
    def _check_controls(self) -> Self:
        for name, value in super().__iter__():
            if control := self.controls().get(name):
                for item in value if isinstance(value, tuple) else [value]:
                    control.check(name, item)
        return self

    @model_serializer(mode="wrap")
    def _with_groups(self, serialise: SerializerFunctionWrapHandler, info: SerializationInfo) -> Any:
        values = serialise(self)
        for group in self._groups.values():
            values |= group.model_dump(mode=info.mode, exclude_defaults=info.exclude_defaults)
        return values

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        yield from super().__iter__()
        for group in self._groups.values():
            yield from group

    def __getitem__(self, name: str) -> Any:
        return dict(self)[name]

    def group(self, kind: type[Part]) -> Part:
        return cast(Part, self._groups[kind])

    def replace(self, **changes: Any) -> Self:
        return type(self)(**{**dict(self), **changes})

    def part(self, kind: type[Part], **changes: Any) -> Part:
        """Settings of another class, from the settings that the two share."""
        ours, theirs = self.owners(), kind.owners()
        return kind(**{name: value for name, value in self if theirs.get(name) is ours[name]} | changes)

    @classmethod
    def holds(cls, kind: type["Settings"]) -> bool:
        return kind.owners().items() <= cls.owners().items()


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
