"""Reads the notebook that a notebook exercise names."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager

from exercises.definitions import Definition
from exercises.documents import Document
from exercises.faults import Fault, InvalidCourse
from exercises.folders import Folder
from exercises.given_files import find_given
from exercises.kinds.notebook import NotebookTask
from grader.notebooks.markup import read_homework
from grader.notebooks.recording import InvalidNotebook
from grader.results import Unreadable


@contextmanager
def blaming_notebook(path: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        problems = error.problems if isinstance(error, InvalidNotebook) else [str(error)]
        raise InvalidCourse(*(Fault(path, 0, problem) for problem in problems)) from None


def with_notebook(definition: Definition, folder: Folder, document: Document) -> Definition:
    """Return the definition with its notebook, and with the files that Otter's configuration lists."""
    task: NotebookTask = definition.spec
    home = document.path.removesuffix("exercise.yaml")
    if (path := home + task.source) not in folder:
        raise InvalidCourse(
            document.fault(["source"], f"There is no file `{task.source}` in the exercise's folder.")
        )

    def read_file(name: str) -> str | None:
        # An import puts a configuration from outside the notebook's folder beside the notebook.
        paths = (posixpath.normpath(home + name), home + posixpath.basename(name))
        return next((folder.text(each) for each in paths if each in folder), None)

    with blaming_notebook(path):
        homework = read_homework(folder.read(path), read_file)
        listed = {**homework.files, **homework.test_files}
        missing = [
            f"Cell {number}: `{name}` is listed, but is not in the notebook's folder."
            for name, number in listed.items()
            if home + (clean := posixpath.normpath(name)) not in folder
            and not folder.under(f"{home}{clean}/")
        ]
        if missing:
            raise InvalidNotebook(missing)
    test_files = find_given(folder, document, [*task.test_files, *homework.test_files], key="test_files")
    configured = find_given(folder, document, list(homework.files))
    given = {name: digest for name, digest in configured.items() if name not in test_files} | definition.given
    return definition.model_copy(update={"notebook": homework, "given": given, "test_files": test_files})
