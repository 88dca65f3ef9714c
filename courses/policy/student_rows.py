"""What is stored about one student that their marks and deadlines depend on."""

from functools import cached_property
from typing import Protocol

from courses.models import Extension, Member, Override, Sitting, Work
from courses.policy.groups import GroupTerms, group_terms


class StudentRows(Protocol):
    @property
    def works(self) -> dict[int | None, Work]:
        """By item."""

    @property
    def sittings(self) -> dict[int, Sitting]:
        """By assignment."""

    @property
    def extensions(self) -> dict[int, Extension]:
        """The newest for each assignment."""

    @property
    def overrides(self) -> dict[int, Override]:
        """The newest for each assignment."""

    @property
    def groups(self) -> dict[int, GroupTerms]:
        """By assignment."""


class QueriedRows:
    """Reads each table when it is first needed, as most requests need only one or two."""

    def __init__(self, member: Member) -> None:
        self._member = member

    @cached_property
    def works(self) -> dict[int | None, Work]:
        return {work.item_id: work for work in self._member.works.filter(item__isnull=False).defer("draft")}

    @cached_property
    def groups(self) -> dict[int, GroupTerms]:
        return group_terms([self._member.pk]).get(self._member.pk, {})

    @cached_property
    def sittings(self) -> dict[int, Sitting]:
        return {sitting.assignment_id: sitting for sitting in self._member.sittings.all()}

    @cached_property
    def extensions(self) -> dict[int, Extension]:
        return {extension.assignment_id: extension for extension in self._member.extensions.order_by("pk")}

    @cached_property
    def overrides(self) -> dict[int, Override]:
        return {override.assignment_id: override for override in self._member.overrides.order_by("pk")}
