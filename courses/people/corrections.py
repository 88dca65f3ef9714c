"""Changing an account's name, username and address: to follow a roster, or by an administrator's hand."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from allauth.account.models import EmailAddress
from django.db import transaction
from django.db.models import Q

from courses.identity.rows import HANDLES, Identity, address_in, handles_in, subject_in
from courses.models import Course, Member, User
from courses.models.people import AccountChange, Alias, LmsAccount
from courses.people import links
from courses.people.accounts import add_aliases, plain_username
from courses.people.differences import Difference
from exercises.submissions import Refused

NAME, USERNAME, ADDRESS = "Account's name", "Account's username", "Account's address"
_FIELDS = {NAME: "name", USERNAME: "username", ADDRESS: "email"}
_ASK = "The site's administrator can change it."


def correct_accounts(
    course: Course, members: list[tuple[Member, Identity]], by: User | None
) -> dict[User, list[Difference]]:
    """Make accounts follow what a roster now says. Each member comes with what it said before.

    Only a value that a roster gave is replaced. Return each change, and each that could not be made.
    """
    members = [(member, old) for member, old in members if old or not member.user.name]
    if not members:
        return {}
    facts = _Facts(course, [member for member, _ in members], by)
    found, gained, lost = {}, {}, []
    for member, old in members:
        user = member.user
        found[user] = [*_new_name(member, old, facts), *_new_handles(member, old, facts)]
        _store(user, [each for each in found[user] if not each.obstacle], f"Roster of {course.title}", by)
        if user.pk in facts.vouched and user.pk in facts.within_reach:
            gained[user] = [each for each in handles_in(member.identity) if not facts.is_taken(each, user)]
            kept = {*handles_in(member.identity), *facts.listed_elsewhere[user.pk], user.username, user.email}
            lost += [
                each for each in handles_in(old) if each not in kept and facts.aliases.get(each) == user.pk
            ]
    Alias.objects.filter(pk__in=lost).delete()
    add_aliases(gained)
    return found


class _Facts:
    """What deciding a roster's corrections needs to know, in as many queries for all as for one."""

    def __init__(self, course: Course, members: list[Member], by: User | None) -> None:
        users = User.objects.filter(pk__in=[member.user_id for member in members])
        handles = {handle for member in members for handle in handles_in(member.identity)}
        self.aliases = dict(
            Alias.objects.filter(Q(user__in=users) | Q(pk__in=handles)).values_list("pk", "user")
        )
        self._holders: dict[str, set[int]] = defaultdict(set)
        holders = User.objects.filter(Q(username__in=handles) | Q(email__in=handles))
        for pk, *held in holders.values_list("pk", "username", "email"):
            for handle in held:
                self._holders[handle].add(pk)
        # Nobody registered these for themselves.
        self.vouched = {
            *self.aliases.values(),
            *users.filter(password__startswith="!").values_list("pk", flat=True),
        }

        self.listed_elsewhere: dict[int, list[str]] = defaultdict(list)
        self.with_rights = set(users.filter(is_superuser=True).values_list("pk", flat=True))
        elsewhere = Member.objects.filter(user__in=users).exclude(course=course)
        for pk, role, identity in elsewhere.values_list("user", "role", "identity"):
            self.listed_elsewhere[pk] += handles_in(identity)
            self.with_rights |= {pk} if role != Member.Role.STUDENT else set()
        self.within_reach = _within_reach(course, members, by)

    def is_taken(self, handle: str, user: User) -> bool:
        return bool({self.aliases.get(handle, user.pk), *self._holders[handle]} - {user.pk})


def _within_reach(course: Course, members: list[Member], by: User | None) -> set[int]:
    """Return the accounts whose handles this roster may change. An address can reset a password."""
    keys = [member.user_id for member in members]
    own = set(LmsAccount.objects.filter(user__in=keys).values_list("user", "issuer", "subject"))
    by_hand = set(links.within_reach(by).filter(pk__in=keys).values_list("pk", flat=True))
    # Nobody watches an LMS's list arrive, so without a person it reaches no further than an instructor would.
    cared_for = links.in_the_care_of(Course.objects.filter(pk=course.pk)).filter(pk__in=keys)
    unattended = by_hand if by else set(cared_for.values_list("pk", flat=True))
    return {
        member.user_id
        for member in members
        if member.user_id in (unattended if subject_in(member.identity) else by_hand)
        or (not by and (member.user_id, *(subject_in(member.identity) or ())) in own)
    }


def _new_name(member: Member, old: Identity, facts: _Facts) -> Iterator[Difference]:
    user, name = member.user, member.identity.get("name", "")
    if name in ("", user.name) or (user.name and name == old.get("name", name)):
        return
    obstacle = ""
    if user.name not in ("", old.get("name")):
        obstacle = f"They chose it, or another course's roster gave it. {_ASK}"
    elif user.pk in facts.with_rights and user.pk not in facts.within_reach:
        obstacle = f"They are on the staff of another course, or of the site. {_ASK}"
    yield Difference(NAME, user.name, name, obstacle)


def _new_handles(member: Member, old: Identity, facts: _Facts) -> Iterator[Difference]:
    user, new = member.user, member.identity
    wanted = []
    if (address := address_in(new).lower()) not in ("", user.email, address_in(old).lower()):
        wanted.append((ADDRESS, user.email, address))
    if user.username not in handles_in(new):
        replaced = (new[name] for name in HANDLES if old.get(name, "").lower() == user.username)
        wanted += [(USERNAME, user.username, plain_username(each)) for each in replaced][:1]
    for what, was, value in wanted if old else ():
        obstacle = ""
        if user.pk not in facts.vouched or was not in ("", *handles_in(old)):
            obstacle = f"They chose it, or another course's roster gave it. {_ASK}"
        elif facts.is_taken(value, user):
            obstacle = f"Another account has {value}. The site's administrator can merge the two."
        elif user.pk not in facts.within_reach:
            obstacle = f"The account opens more than this course. {_ASK}"
        yield Difference(what, was, value, obstacle)


@transaction.atomic
def edit_account(
    user: User, by: User, *, name: str, username: str, email: str, aliases: Collection[str]
) -> None:
    """Change an account as an administrator says. `aliases` are the handles by which rosters find it."""
    others = User.objects.exclude(pk=user.pk)
    old = set(user.aliases.values_list("pk", flat=True))
    # A corrected handle takes the place of the wrong one.
    corrected = {was: now for was, now in ((user.username, username), (user.email, email)) if was in old}
    new = {corrected.get(each, each) for each in aliases} - {""}
    for handle in sorted(({username, email} - {"", user.username, user.email}) | (new - old)):
        if other := others.filter(Q(username=handle) | Q(email=handle) | Q(aliases=handle)).first():
            raise Refused(
                f"{handle} belongs to {other} ({other.username}). If they are one person, merge the two.", 409
            )
    values = {NAME: name, USERNAME: username, ADDRESS: email}
    made = [Difference(what, getattr(user, _FIELDS[what]), value) for what, value in values.items()]
    made.append(Difference("Known to rosters as", ", ".join(sorted(old)), ", ".join(sorted(new))))
    _store(user, [each for each in made if each.old != each.new], "Edited", by)
    user.aliases.exclude(pk__in=new).delete()
    add_aliases({user: new})


def _store(user: User, made: list[Difference], cause: str, by: User | None) -> None:
    if not made:
        return
    values = {_FIELDS[each.what]: each.new for each in made if each.what in _FIELDS}
    if "email" in values:
        # allauth would go on taking the old address for sign-in and for resetting the password.
        EmailAddress.objects.filter(user=user).delete()
    for name, value in values.items():
        setattr(user, name, value)
    user.save(update_fields=list(values))
    AccountChange.objects.create(user=user, what=f"{cause}. {'; '.join(map(str, made))}", made_by=by)
