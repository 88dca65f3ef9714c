"""The `foldwise` command. Each command imports what it needs when it runs, so `--help` is instant."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

import click

# Each is imported only until the command is found, so a student's commands come first.
_MODULES = ("submit", "serve", "authoring", "new", "importing", "course", "people", "marks", "backup")


def _commands() -> Iterator[click.Command]:
    for module in _MODULES:
        values = vars(import_module(f"{__name__}.{module}")).values()
        yield from (value for value in values if isinstance(value, click.Command))


class Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return sorted({str(command.name) for command in _commands()})

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        for command in _commands():
            if command.name == name:
                return command
            # For click to suggest, if the name is a slip.
            self.add_command(command)
        return None

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except Exception as error:
            raise _explained(error) or error from None


def _explained(error: Exception) -> click.ClickException | None:
    """Return a message to show in place of a traceback, if the error is one that the user can fix."""
    if isinstance(error, click.ClickException | click.exceptions.Exit | click.Abort):
        return None
    from django.db import OperationalError
    from pydantic import ValidationError

    from exercises.faults import InvalidCourse
    from grader.results import Unreadable
    from grader.sandbox import SandboxError

    if isinstance(error, ValidationError) and error.title == "Config":
        problems = (f"FOLDWISE_{str(each['loc'][0]).upper()}: {each['msg']}" for each in error.errors())
        return click.ClickException("\n".join(problems))
    if isinstance(error, InvalidCourse | Unreadable | SandboxError | OperationalError | OSError):
        return click.ClickException(str(error))
    return None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="foldwise")
def main() -> None:
    """Auto-graded exercises, quizzes and competitions for teaching machine learning."""
