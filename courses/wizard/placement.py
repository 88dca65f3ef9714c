"""How a wizard's table and exercise relate to the files that the course already has."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from courses.authoring.contents import spec_of
from courses.authoring.drafts import draft_folder, table_file_name
from courses.models.wizard import Wizard
from courses.spec.course import Rules
from courses.spec.sharing import can_share
from exercises.definitions import Definition
from exercises.faults import InvalidCourse
from exercises.folders import Folder
from exercises.kinds.model import ModelTask
from exercises.reading import read_exercise
from exercises.submissions import Refused


@dataclass
class Placement:
    wizard: Wizard

    @cached_property
    def folder(self) -> Folder:
        return draft_folder(self.wizard.course)

    @cached_property
    def copies(self) -> list[str]:
        return sorted(path for path, key in self.folder.manifest.items() if key == self.wizard.digest)

    @cached_property
    def path(self) -> str:
        """Return the table's path: where it already is in the course, or else an unused name."""
        if self.copies:
            return self.copies[0]
        taken = (PurePosixPath(path).stem for path in self.folder.under("datasets/"))
        return f"datasets/{table_file_name(self.wizard.filename, taken)}"

    @cached_property
    def exercises(self) -> set[str]:
        return {path.partition("/")[0] for path in self.folder.under("exercises/")}

    @cached_property
    def sharers(self) -> list[Definition]:
        """Return the exercises on the same table, whose split a new one must share."""
        found = []
        for slug in sorted(self.exercises) if self.copies else ():
            # Publishing names the faults of an exercise that cannot be read.
            with suppress(InvalidCourse):
                if "criteria" in self.folder.text(f"exercises/{slug}/exercise.yaml"):
                    definition = read_exercise(self.folder, f"exercises/{slug}").definition
                    if isinstance(definition.spec, ModelTask) and definition.spec.data.file in self.copies:
                        found.append(definition)
        return found

    def assignments(self, kind: str) -> list[Rules]:
        return [rules for rules in spec_of(self.folder.manifest).assignments if rules.kind == kind]

    def check_sharing(self, task: ModelTask | None = None) -> None:
        """Refuse what would make one exercise's hidden rows another's training rows."""
        for other in self.sharers:
            if any(other.slug in rules.exercises for rules in self.assignments("competition")):
                raise Refused(
                    f"The competition on “{other.header.title}” uses this table, and shares it with nothing.",
                    409,
                )
            if task and not can_share(task, other.spec):
                raise Refused(
                    f"“{other.header.title}” now uses this table too. Go back to the task and try the models "
                    "again, on the split that the two must share.",
                    409,
                )
