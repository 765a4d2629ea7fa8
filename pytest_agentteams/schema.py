"""Building blocks for the files that users write, and one way to report what is wrong in them."""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import Annotated, Any, TypeVar, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from .errors import InputError, pick, unknown
from .yamlfile import Document, Key

T = TypeVar("T")
M = TypeVar("M", bound="Schema")

Many = Annotated[
    tuple[T, ...],
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
]
"""A list, which a lone value can stand for."""


def one_of(
    what: str, known: Callable[[], Iterable[str]], usual: Container[str] = ()
) -> AfterValidator:
    """Accepts one of our own names, in any letter case. The `usual` ones save asking for all."""

    def check(name: str) -> str:
        try:
            return name if name in usual else pick(what, name, known())
        except InputError as error:
            raise ValueError(error.message) from None

    return AfterValidator(check)


class Schema(BaseModel):
    """The base of every model of a user's file. It refuses keys that it does not know."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        """Keys may be in any case, and one without a value counts as left out."""
        if not isinstance(data, dict):
            return {} if data is None else data
        keys = cls.known_keys()
        tidy = {}
        for key, value in data.items():
            name = str(key).lower().replace("-", "_")
            if name in tidy:
                raise ValueError(f"the key {name!r} is given twice")
            if name not in keys:
                tidy[str(key)] = value
            elif value is not None:
                tidy[name] = value
        return tidy

    @field_validator("*", mode="wrap")
    @classmethod
    def _loses_no_entry(cls, given: Any, validate: Callable[[Any], Any]) -> Any:
        value = validate(given)
        if isinstance(value, dict) and len(value) < len(given):
            raise ValueError("two of these keys are spellings of the same name")
        return value

    @classmethod
    def known_keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def parse(cls: type[M], document: Document, *where: Key) -> M:
        data = document.data
        for key in where:
            data = data[key]
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            # A misspelt key also leaves one missing; the misspelling is the cause.
            problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
            raise document.error([*where, *problem["loc"]], _explain(cls, problem)) from None


def _explain(model: type[Schema], problem: ErrorDetails) -> str:
    loc = [key for key in problem["loc"] if key != "[key]"]
    name = next((str(key) for key in reversed(loc) if isinstance(key, str)), "the file")
    match problem["type"]:
        case "extra_forbidden":
            return unknown("key", loc[-1], _schema_at(model, loc[:-1]).known_keys())
        case "missing":
            return f"the key {name!r} is missing"
        case "value_error":
            return problem["msg"].removeprefix("Value error, ")
        case "model_type" | "dict_type":
            return f"{name} should be a mapping of keys to values"
    return f"{name}: {problem['msg'][0].lower()}{problem['msg'][1:]}"


def _schema_at(model: type[Schema], loc: Iterable[Key]) -> type[Schema]:
    keys = iter(loc)
    for key in keys:
        annotation = model.model_fields[str(key)].annotation
        model = next(_schemas_in(annotation))
        if get_origin(annotation) in (dict, tuple):
            next(keys, None)  # the user's own name for the entry, or its index
    return model


def _schemas_in(annotation: Any) -> Iterator[type[Schema]]:
    if isinstance(annotation, type) and issubclass(annotation, Schema):
        yield annotation
    for argument in get_args(annotation):
        yield from _schemas_in(argument)
