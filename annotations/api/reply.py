"""A serializer for replies that hold hundreds of rows."""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any

from rest_framework import serializers

Reader = Callable[[Any, Any], Any]

# What the database gives for these is what JSON takes.
AS_STORED = (
    serializers.BooleanField,
    serializers.ChoiceField,
    serializers.DictField,
    serializers.FloatField,
    serializers.IntegerField,
    serializers.JSONField,
    serializers.ListField,
)


class Reply(serializers.Serializer):
    """Reads its declared fields directly, a few times faster than copying and binding them for each use.

    A source that is missing, or behind a null, gives the field's default. A field that needs the
    request has a method `represent(value, context)`.
    """

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return _read(type(self), instance, self.context)


def _read(reply: type[Reply], instance: Any, context: Any) -> dict[str, Any]:
    return {name: read(instance, context) for name, read in _readers(reply)}


@cache
def _readers(reply: type[Reply]) -> list[tuple[str, Reader]]:
    return [(name, _reader(field)) for name, field in reply().fields.items()]


def _reader(field: serializers.Field) -> Reader:
    get, convert = attrgetter(str(field.source)), _converter(field)

    def read(instance: Any, context: Any) -> Any:
        try:
            value = get(instance)
        except AttributeError:
            value = field.get_attribute(instance)
        return None if value is None else convert(value, context)

    return read


def _converter(field: serializers.Field) -> Reader:
    if isinstance(field, Reply):
        return lambda value, context: _read(type(field), value, context)
    if hasattr(field, "represent"):
        return field.represent
    if type(field) in AS_STORED:
        return lambda value, _: value
    return lambda value, _: field.to_representation(value)
