from typing import Any

from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from annotations.api.inputs import Input


def read(shape: type[Input], data: QueryDict, files: MultiValueDict | None = None) -> dict[str, Any]:
    """A form's fields, judged as the API judges them. Browsers send each line break as CR LF."""
    fields = {name: str(value).replace("\r\n", "\n") for name, value in data.items()}
    serializer = shape(data=fields | (files.dict() if files else {}))
    if not serializer.is_valid():
        raise ValidationError(
            {name: [str(each) for each in errors] for name, errors in serializer.errors.items()}
        )
    return serializer.validated_data
