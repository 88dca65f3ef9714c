"""What a link in the LMS can open, and the signed answer that adds such links (LTI's deep linking)."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from pylti1p3.deep_link import DeepLink

from courses.gradebook.exports import weighted
from courses.lti.claims import DEEP_LINKING, TARGET, Claims
from courses.lti.keys import registration_of
from courses.lti.registration import NAME, Tool
from courses.models import Assignment, Course
from courses.models.lti import Platform
from courses.policy.outline import outline_of


@dataclass(frozen=True)
class Target:
    # It names no course, so links still work in next term's copy of both courses.
    key: str
    title: str
    path: str = ""
    assignment: Assignment | None = None
    # Whether it is given a column in the LMS's gradebook, which would count whatever it held.
    is_graded: bool = False


WHOLE_COURSE = Target("course", NAME)


def targets_in(course: Course) -> dict[str, Target]:
    outline = outline_of(course)
    graded = {each.pk for each in weighted(outline) if each.points}
    found = [
        Target(WHOLE_COURSE.key, course.title, course.get_absolute_url()),
        *(
            Target(f"assignment:{slug}", each.title, each.url, each, each.pk in graded)
            for slug, each in outline.assignments.items()
        ),
        *(Target(f"lesson:{slug}", each.title, each.url) for slug, each in outline.lessons.items()),
    ]
    return {each.key: each for each in found}


def signed_answer(tool: Tool, platform: Platform, claims: Claims, chosen: Collection[Target]) -> str:
    deep_link = DeepLink(registration_of(platform), claims.deployment, {})
    message = deep_link.get_message_jwt([])
    # The library's own items cannot ask for a new window.
    message[f"{DEEP_LINKING}content_items"] = [_item(tool, claims, each) for each in chosen]
    message[f"{DEEP_LINKING}data"] = claims.picker_data
    return deep_link.encode_jwt({name: value for name, value in message.items() if value is not None})


def _item(tool: Tool, claims: Claims, target: Target) -> dict[str, Any]:
    """Return a link. It has no dates, or the LMS would add its own lateness and ignore extensions."""
    item: dict[str, Any] = {
        "type": "ltiResourceLink",
        "title": target.title,
        "url": tool.launch_url,
        "custom": {TARGET: target.key},
        "window": {"targetName": "_blank"},
    }
    if target.assignment and target.is_graded and claims.accepts_columns:
        points = target.assignment.points
        item["lineItem"] = {"label": target.title, "scoreMaximum": points, "resourceId": target.key}
    return item
