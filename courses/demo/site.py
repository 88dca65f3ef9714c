"""The bundled course, and accounts with which to try it."""

from django.conf import settings
from django.utils.crypto import get_random_string

from courses.demo.tour import ACCOUNTS
from courses.models import Course, Member, User
from courses.people.administration import set_may_create_courses
from courses.publishing.commit import publish, published_from, slug_of
from courses.spec.bundled import BUNDLED
from exercises.context import new_sandbox
from exercises.folders import on_disk


def publish_bundled(slots: int, confined: bool) -> Course:
    folder = on_disk(BUNDLED)
    if course := published_from(folder):
        return course
    # Publishing again would undo what was written in the browser.
    if course := Course.objects.filter(slug=slug_of(folder), edits__loaded=False).first():
        return course
    with new_sandbox([settings.DATA_DIR], slots, confined) as sandbox:
        return publish(folder, sandbox)


def demo_accounts(course: Course) -> dict[str, str]:
    """Return each account's username and its new password."""
    passwords = {}
    for username, role in ACCOUNTS.items():
        user, _ = User.objects.get_or_create(username=username, defaults={"name": f"Demo {role.label}"})
        passwords[username] = get_random_string(12, "abcdefghjkmnpqrstuvwxyz23456789")
        user.set_password(passwords[username])
        user.save(update_fields=["password"])
        Member.objects.update_or_create(course=course, user=user, defaults={"role": role, "dropped": False})
        set_may_create_courses(user, role == Member.Role.INSTRUCTOR)
    return passwords
