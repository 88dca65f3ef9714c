"""An exercise's folder, read and checked as far as that needs no code to run."""

from collections.abc import Iterator
from dataclasses import dataclass

from exercises import formulas
from exercises.catalogue import catalogue
from exercises.definitions import Definition, Generated, Header, schema_of
from exercises.documents import Document, Location, suggestion
from exercises.faults import Fault, Faults, InvalidCourse
from exercises.folders import Folder
from exercises.given_files import find_given, secrets_given, solutions_given
from exercises.images import Embedder
from exercises.kinds import KINDS
from exercises.kinds.function import FunctionTask
from exercises.kinds.notebook import NotebookTask
from exercises.notebook_sources import with_notebook
from grader.results import Unreadable
from grader.runs.cases import PYTHON_AS_TEXT


@dataclass(frozen=True)
class Source:
    """A definition beside the file that it came from, so that later faults can name their line."""

    definition: Definition
    document: Document

    def path(self, name: str) -> str:
        return self.document.path.removesuffix("exercise.yaml") + name

    def fault(self, location: Location, message: object) -> Fault:
        return self.document.fault(location, str(message))

    def secrets(self, folder: Folder) -> list[str]:
        """Return the paths, from the course's root, of the exercise's files that students must not get."""
        spec = self.definition.spec
        named = [spec.generator] if isinstance(spec, Generated) else self.definition.kind.hidden_files(spec)
        wrong = (f"wrong/{name}" for name in folder.under(self.path("wrong/")))
        return [*named, *map(self.path, ["exercise.yaml", "solution.py", *wrong, *named])]


def read_exercise(folder: Folder, path: str) -> Source:
    """Read the exercise whose folder is `path`, such as `exercises/gini`."""
    document = Document(f"{path}/exercise.yaml", folder.text(f"{path}/exercise.yaml"))
    body = dict(document.values)
    header = document.validate(Header, {key: body.pop(key) for key in Header.model_fields if key in body})
    kind = KINDS[header.kind]
    # A coding exercise's other keys hold data, not Markdown.
    texts = {key: value for key, value in body.items() if key in ("prompt", "solution") or not kind.queued}
    body |= Embedder(folder, document).embedded(texts)
    spec = document.validate(schema_of(kind, body), body)
    definition = Definition(
        slug=path.rpartition("/")[2],
        header=header,
        body=spec.model_dump(mode="json", exclude_unset=True, by_alias=True),
        files={
            name: folder.text(f"{path}/{name}") for name in folder.under(f"{path}/") if name.endswith(".py")
        },
        given=find_given(folder, document, header.files),
    )
    if isinstance(spec, NotebookTask):
        definition = with_notebook(definition, folder, document)
    source = Source(definition, document)
    Faults(secrets_given(folder, document, definition.given, source.secrets(folder))).raise_any()
    Faults(solutions_given(folder, document, definition.given)).raise_any()
    Faults(_rubric_faults(source)).raise_any()
    if isinstance(spec, FunctionTask):
        Faults(_python_read_as_text(document)).raise_any()
    if isinstance(spec, Generated):
        require_generator(source, ["generator"], spec.generator, spec.generator in definition.files)
    elif isinstance(spec, formulas.Formula):
        Faults(source.fault(at, message) for at, message in formulas.faults(spec)).raise_any()
        try:
            formulas.draw(spec, seed=1)
        except Unreadable as error:
            raise InvalidCourse(source.fault(["values"], error)) from None
    else:
        Faults(source.fault([], problem) for problem in kind.problems(spec)).raise_any()
    return source


def _rubric_faults(source: Source) -> Iterator[Fault]:
    definition = source.definition
    questions = definition.notebook.questions if definition.notebook else []
    worth = {each.name: each.points for each in questions}
    unnamed = [each.points for each in questions if each.written] if questions else [definition.points]
    if unnamed:
        worth[""] = max(unnamed)
    for index, entry in enumerate(definition.header.rubric):
        if not (entry.question or unnamed):
            yield source.fault(["rubric", index], "This notebook has no written question. Name a `question`.")
        elif entry.question not in worth:
            message = f"There is no question `{entry.question}`.{suggestion(entry.question, list(worth))}"
            yield source.fault(["rubric", index, "question"], message)
        elif abs(entry.points) > worth[entry.question]:
            message = f"This is more than the question's {worth[entry.question]:g} points."
            yield source.fault(["rubric", index, "points"], message)


def _python_read_as_text(document: Document) -> Iterator[Fault]:
    for at, text in document.unquoted():
        is_argument = len(at) > 3 and at[0] == "cases" and at[2] in ("args", "kwargs") and at[-1] != "$float"
        if is_argument and PYTHON_AS_TEXT.fullmatch(text):
            yield document.fault(
                at,
                f"YAML reads `{text:.40}` as text. For Python's value, quote all the arguments, as in "
                '`args: "[None, (1, 0)]"`. For the text, put it in quotes by itself.',
            )


def require_generator(source: Source, location: Location, name: str, file_exists: bool) -> None:
    if name.endswith(".py"):
        if not file_exists:
            raise InvalidCourse(source.fault(location, f"There is no file `{name}`."))
    elif name not in catalogue():
        message = f"There is no built-in generator `{name}`.{suggestion(name, catalogue())}"
        raise InvalidCourse(source.fault(location, message))
