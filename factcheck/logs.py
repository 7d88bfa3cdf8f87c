"""Log lines, as text or JSON, that hold nobody's words and no secrets."""

import json
import logging
import os
import re
import traceback
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any


@dataclass(frozen=True, slots=True)
class Visit:
    """The request that this thread is answering."""

    id: str = ""
    address: str = ""


visit: ContextVar[Visit] = ContextVar("visit", default=Visit())  # noqa: B039  # It is frozen.

_SECRETS = re.compile(r"(?<=/join/)[^/\s]+|(?<=://)[^/\s]+(?=@)|(?<=\?)[\w-]+=\S+")


def database_code(error: BaseException) -> str | None:
    cause = error.__cause__ or error
    return getattr(cause, "sqlite_errorname", None) or getattr(cause, "pgcode", None)


def describe(error: BaseException) -> str:
    """An exception without its message, which may quote the very text that caused it."""
    if isinstance(error, OSError) and error.errno and error.errno > 0:
        return f"{type(error).__name__}: {os.strerror(error.errno)}"
    code = database_code(error)
    return f"{type(error).__name__} ({code})" if code else type(error).__name__


def _trace(error: BaseException) -> str:
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return "\nWhich led to:\n".join(
        "".join(traceback.format_tb(each.__traceback__)) + describe(each) for each in reversed(chain)
    )


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    if isinstance(record.args, tuple):
        record.args = tuple(describe(a) if isinstance(a, BaseException) else a for a in record.args)
    if isinstance(record.msg, BaseException):
        record.msg = describe(record.msg)
    fields = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "message": _SECRETS.sub("…", record.getMessage()),
        "process": record.process,
        **getattr(record, "fields", {}),
    }
    if request_id := visit.get().id:
        fields["request"] = request_id
    if record.exc_info and record.exc_info[1]:
        fields["trace"] = _trace(record.exc_info[1])
    return fields


class Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        line = "{time} {level} {logger}: {message}".format_map(fields)
        return f"{line}\n{fields['trace']}" if "trace" in fields else line


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_fields(record))
