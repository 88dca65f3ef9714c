"""What a platform says in a launch and in a roster, as far as this site reads it."""

from contextlib import suppress
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from courses.identity.rows import Row, row_from
from courses.models import Member
from courses.models.lti import MAX_URL, Platform
from grader.results import Unreadable

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
_GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
_PICKER = f"{DEEP_LINKING}deep_linking_settings"

_COURSE_ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
# The first that someone has decides. Canvas calls an assistant an instructor as well.
_ROLES = {
    "/Instructor#TeachingAssistant": Member.Role.ASSISTANT,
    "/Instructor#Grader": Member.Role.ASSISTANT,
    "#Instructor": Member.Role.INSTRUCTOR,
    "#Learner": Member.Role.STUDENT,
}

# The custom parameter that says what a link opens.
TARGET = "foldwise_target"

Text = Annotated[str, BeforeValidator(lambda value: " ".join(str(value).replace("\0", "").split())[:200])]
Identifier = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Url = Annotated[str, Field(max_length=MAX_URL, pattern=r"^[^\x00-\x20]*$")]


def _at(*path: str, default: Any = "") -> Any:
    return Field(default, validation_alias=AliasPath(*path))


class Lenient(BaseModel):
    """Takes a number for text, and null for a value that was left out."""

    model_config = ConfigDict(coerce_numbers_to_str=True, populate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: cls._without_nulls(value) for key, value in given.items() if value is not None}  # type: ignore[operator]


class Person(Lenient):
    """Someone in a launch or in a roster. Custom parameters are not read, as an instructor can set them."""

    subject: Identifier = Field(min_length=1, validation_alias=AliasChoices("sub", "user_id"))
    roles: list[str] = Field([], validation_alias=AliasChoices(f"{LTI}roles", "roles"))
    status: str = "Active"
    name: Text = ""
    given_name: Text = ""
    family_name: Text = ""
    email: Text = ""
    number: Text = Field(
        "", validation_alias=AliasChoices(AliasPath(f"{LTI}lis", "person_sourcedid"), "lis_person_sourcedid")
    )
    # Moodle alone gives it.
    username: Text = Field(
        "", validation_alias=AliasChoices(AliasPath(f"{LTI}ext", "user_username"), "ext_user_username")
    )

    @property
    def role(self) -> str:
        """Their role in the course, or "" for an observer and the like. Roles elsewhere count for nothing."""
        # Moodle's roster gives the short form, such as "Learner".
        held = {each if ":" in each else f"{_COURSE_ROLE}#{each}" for each in self.roles}
        return next((ours.value for theirs, ours in _ROLES.items() if _COURSE_ROLE + theirs in held), "")

    @property
    def is_test_user(self) -> bool:
        return _TEST_USER in self.roles

    def row(self, platform: Platform, *, keep_role: bool = False) -> Row:
        """Return them as a roster's row. A student's row never changes a role, and so demotes nobody."""
        given = {
            "issuer": platform.issuer,
            "subject": self.subject,
            "name": self.name,
            "first_name": self.given_name,
            "last_name": self.family_name,
            # Canvas leaves a variable's name where it has no value.
            "sis_user_id": "" if self.number.startswith("$") else self.number,
            "role": "" if keep_role or self.role == Member.Role.STUDENT else self.role,
        }
        # An address or username that a sheet could not hold must not keep its owner out.
        for field, value in (("email", self.email), ("username", self.username)):
            with suppress(Unreadable):
                row_from(given | {field: value})
                given[field] = value
        return row_from(given)


class RosterPage(Lenient):
    members: list[Person]


class Claims(Lenient):
    """A launch."""

    person: Person
    message_type: str = _at(f"{LTI}message_type")
    deployment: Identifier = _at(f"{LTI}deployment_id")
    context: Identifier = _at(f"{LTI}context", "id")
    title: Text = _at(f"{LTI}context", "title")
    target: Text = _at(f"{LTI}custom", TARGET)
    members_url: Url = _at(_ROSTER, "context_memberships_url")
    columns_url: Url = _at(_GRADES, "lineitems")
    column_url: Url = _at(_GRADES, "lineitem")
    scopes: list[Identifier] = _at(_GRADES, "scope", default=[])
    return_url: str = _at(_PICKER, "deep_link_return_url")
    accepts_many: bool = _at(_PICKER, "accept_multiple", default=False)
    accepts_columns: bool = _at(_PICKER, "accept_lineitem", default=True)
    # It goes back to the platform as it came.
    picker_data: Any = _at(_PICKER, "data", default=None)

    @property
    def is_for_picker(self) -> bool:
        return self.message_type == "LtiDeepLinkingRequest"
