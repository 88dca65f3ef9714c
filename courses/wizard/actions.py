"""The wizard's steps, from an upload to files in the course's draft."""

from datetime import date
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F

from courses.authoring import drafts
from courses.authoring.yaml_edits import rewrite
from courses.models import Member
from courses.models.wizard import Wizard, WizardFile
from courses.wizard import jobs
from courses.wizard.placement import Placement
from exercises.folders import digest
from exercises.kinds.model import ModelTask
from exercises.submissions import Refused
from grader.data.spec import DataSpec, SplitSpec
from grader.marking.criteria import Criterion
from grader.schema import Limits
from grader.trials.findings import Study

MOST_UNFINISHED = 10
NEW_HOMEWORK, NEW_COMPETITION = "+homework", "+competition"


class Decision(NamedTuple):
    title: str
    prompt: str
    credit: str
    criteria: list[Criterion]
    # The source of the solution, and the name of the model that is the starter.
    solution: str
    starter: str
    takes_predictions: bool
    # The slug of some homework, or one of the two kinds of new assignment.
    place: str
    due: date | None
    # These two are for a competition.
    public: bool
    open_sign_up: bool


@transaction.atomic
def start(member: Member, filename: str, content: bytes) -> Wizard:
    own = {"course": member.course, "author": member.user}
    if Wizard.objects.filter(**own).count() >= MOST_UNFINISHED:
        raise Refused(f"You have {MOST_UNFINISHED} unfinished exercises. Finish or discard one first.", 409)
    wizard = Wizard.objects.create(**own, filename=filename.replace("\0", ""), digest=digest(content))
    wizard.files.create(role=WizardFile.Role.UPLOAD, content=content)
    (placement := Placement(wizard)).check_sharing()
    shared = placement.sharers[0].spec.data if placement.sharers else None
    if shared:
        Wizard.objects.filter(pk=wizard.pk).update(
            reading=shared.model_dump(include={"sheet", "types"}, exclude_defaults=True)
        )
    read(wizard, (shared and shared.columns) or [])
    return wizard


def read(wizard: Wizard, columns: list[str]) -> None:
    _restart_with(jobs.READ, wizard, columns=columns, remedies={}, profile={}, data={}, split={})


def remedy(wizard: Wizard, label: str) -> None:
    """Read the table again, in one of the ways that its fault offered."""
    if label in wizard.remedies:
        Wizard.objects.filter(pk=wizard.pk).update(reading=wizard.remedies[label])
        read(wizard, wizard.columns)


def try_models(wizard: Wizard, data: DataSpec, split: SplitSpec) -> None:
    specs = {"data": data, "split": split}
    _restart_with(
        jobs.PLAN, wizard, **{key: spec.model_dump(exclude_defaults=True) for key, spec in specs.items()}
    )


def drop_columns(wizard: Wizard, names: list[str]) -> None:
    features = Study(**wizard.study).features
    data = wizard.data | {"drop": [*wizard.data.get("drop", []), *(n for n in features if n in names)]}
    try_models(wizard, DataSpec(**data), SplitSpec(**wizard.split))


@transaction.atomic
def _restart_with(task: str, wizard: Wizard, **changes: Any) -> None:
    Wizard.objects.filter(pk=wizard.pk).update(
        turn=F("turn") + 1, doing="Waiting for a worker", percent=0, fault="", study={}, **changes
    )
    wizard.refresh_from_db()
    jobs.enqueue(task, wizard)


@transaction.atomic
def finish(member: Member, wizard: Wizard, decision: Decision) -> str:
    """Write the exercise into the draft, and return its slug."""
    if not Wizard.objects.select_for_update().filter(pk=wizard.pk, turn=wizard.turn).first():
        raise Refused("This exercise was saved or changed in another window.", 409)
    # So that the names chosen below stay free.
    drafts.locked_draft(member.course)
    placement, study = Placement(wizard), Study(**wizard.study)
    data = wizard.data | {"file": placement.path} | ({"credit": decision.credit} if decision.credit else {})
    body: dict[str, Any] = {"prompt": decision.prompt, "data": data}
    if wizard.split:
        body["split"] = wizard.split
    if decision.takes_predictions:
        body["accepts"] = ["code", "predictions"]
    if study.limits != Limits():
        body["limits"] = study.limits.model_dump()
    body["criteria"] = [each.model_dump(exclude_unset=True) for each in decision.criteria]
    placement.check_sharing(ModelTask(**body))

    slug = drafts.new_exercise_slug(member.course, decision.title)
    folder = f"exercises/{slug}"
    files = {
        f"{folder}/exercise.yaml": rewrite(
            "kind: model\n", {"kind": "model", "title": decision.title, **body}
        ),
        f"{folder}/starter.py": study.programs[decision.starter].encode(),
        f"{folder}/solution.py": decision.solution.encode(),
    }
    if not placement.copies:
        files[placement.path] = WizardFile.read(wizard, WizardFile.Role.UPLOAD)
    drafts.save(member, files, f"Make “{decision.title}” from {wizard.filename}")
    _place(member, slug, decision)
    wizard.delete()
    return slug


def _place(member: Member, slug: str, decision: Decision) -> None:
    if decision.place not in (NEW_HOMEWORK, NEW_COMPETITION):
        drafts.add_to_assignment(member, [slug], decision.place)
        return

    def add(course: dict[str, Any]) -> None:
        entry = {
            "slug": drafts.new_assignment_slug(member.course, decision.title),
            "kind": "competition" if decision.place == NEW_COMPETITION else None,
            "title": decision.title,
            "due": decision.due and f"{decision.due} 23:59",
            "public": decision.public,
            "open_sign_up": decision.open_sign_up,
            "baselines": decision.place == NEW_COMPETITION and {"Starter": "starter.py"},
            "exercises": [slug],
        }
        course.setdefault("assignments", []).append({key: value for key, value in entry.items() if value})

    drafts.amend(member, add, f"Add “{decision.title}”")
