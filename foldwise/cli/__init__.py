"""The `foldwise` command. Each command imports what it needs when it runs, so `--help` is instant."""

from typing import Any

import click

from foldwise.cli import authoring, backup, course, importing, marks, new, people, serve, submit


class Commands(click.Group):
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


for _module in (serve, authoring, new, importing, course, people, marks, submit, backup):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            main.add_command(_command)
