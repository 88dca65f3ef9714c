"""Merging a student's two accounts, when one of them is in a group."""

from courses.models import Member, User
from tests.cast import Person
from tests.courses.groups.project import marks
from tests.courses.groups.test_sharing import try_answer


def merge(kept, ended):
    administrator = Person(f"administrator-{User.objects.count()}")
    User.objects.filter(pk=administrator.user.pk).update(is_superuser=True)
    url, form = f"/site/people/{kept.user.pk}/merge/", {"other": ended.user.username}
    shown = administrator.client.post(url, form, follow=True)
    if "preview" in shown.context:
        return administrator.client.post(url, form | {"confirmed": shown.context["key"]}, follow=True).text
    return shown.text


def test_the_place_in_a_group_moves_with_its_marks(pair, third, instructor):
    student, classmate = pair
    try_answer(student, 2)
    third.page("project/sum")
    before = marks(instructor, student, classmate)
    assert "has been merged" in merge(third, student)
    assert marks(instructor, third, classmate) == before
    assert list(Member.objects.filter(seats__isnull=False).order_by("pk")) == [classmate.member, third.member]


def test_work_done_alone_is_not_given_to_a_group(pair, third):
    try_answer(third, 2)
    for other in (third, pair[1]):
        assert "must first take them out of any group" in merge(pair[0], other)
