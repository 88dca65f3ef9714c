"""Log lines: JSON for programs, plain text on a terminal, and no secret in either.

A record's `facts`, given as `extra={"facts": {...}}`, become fields of their own.
"""

import json
import logging
import re
import sys
import traceback
from datetime import UTC, datetime
from typing import Any

_SECRETS = re.compile(
    r"""
      (?<=://) [^\s/]* (?=@)                                        # a URL's user and password
    | \bfw_ [\w-]+ | (?<=Bearer\s) \S+                              # an API token
    | (?: (?<=/start/) | (?<=/setup/) | (?<=/reset/key/) | (?<=/confirm-email/) ) [^\s'"]+   # a sign-in link
    | (?: (?<=/lti/register/) | (?<=/lti/launches/) ) [^\s'"]+       # an LMS's key
    | (?<=[\w/]\?) [^\s'"=]+ = [^\s'"]*                             # a query, which can hold any of these
    | (?: (?<=password=) | (?<=secret=) ) \S+
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Exceptions whose messages are safe to log, as they describe the machine or our own code. Other messages can
# quote students' code or hidden rows.
_SAFE_TO_QUOTE = {
    *("OSError", "OperationalError", "InterfaceError", "IntegrityError", "ProgrammingError", "RedisError"),
    *("SandboxError", "ImproperlyConfigured", "ImportError", "AttributeError", "NameError"),
    *("TemplateDoesNotExist", "TemplateSyntaxError", "ObjectDoesNotExist", "FieldError"),
}


def scrubbed(text: str) -> str:
    return _SECRETS.sub("[hidden]", text)


class Formatter(logging.Formatter):
    def __init__(self, debug: bool = False) -> None:
        super().__init__()
        self._debug, self._plain = debug, sys.stderr.isatty()

    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created, UTC)
        message = scrubbed(self._message(record))
        facts = {
            name: scrubbed(value) if isinstance(value, str) else value
            for name, value in getattr(record, "facts", {}).items()
        }
        error = record.exc_info and record.exc_info[1]
        trace = scrubbed(self._traceback(error)) if error else ""
        if self._plain:
            details = "".join(f" {name}={value}" for name, value in facts.items())
            return f"{moment:%H:%M:%S %Z} {record.levelname} {message}{details}\n{trace}".rstrip()
        line: dict[str, Any] = {
            "time": moment.isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": message,
        }
        return json.dumps(line | facts | ({"traceback": trace} if trace else {}), default=str)

    def _message(self, record: logging.LogRecord) -> str:
        if not (record.args and isinstance(record.args, tuple)):
            return record.getMessage()
        return str(record.msg) % tuple(
            self._describe(each) if isinstance(each, BaseException) else each for each in record.args
        )

    def _describe(self, error: BaseException) -> str:
        name = type(error).__name__
        if self._debug:
            return f"{name}: {error}"
        if _SAFE_TO_QUOTE.isdisjoint(kind.__name__ for kind in type(error).__mro__):
            return name
        # PostgreSQL quotes the query and the row on later lines.
        return f"{name}: " + str(error).partition("\n")[0]

    def _traceback(self, error: BaseException | None) -> str:
        chain: list[BaseException] = []
        while error and not any(error is seen for seen in chain):
            chain.insert(0, error)
            error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        return "\nwhich led to\n".join(
            "".join(traceback.format_tb(each.__traceback__)) + self._describe(each) for each in chain
        )
