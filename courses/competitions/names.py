"""What teams are called."""

import secrets
import unicodedata

from django.db.models import QuerySet

from courses.models.competitions import Team
from exercises.submissions import Refused

MAX_NAME = 40
CONSTANT = "Best constant"
NAIVE = "Best naive forecast"
_COLOURS = (
    "Amber Azure Bronze Coral Crimson Golden Indigo Ivory Jade Lilac Olive Russet Scarlet Silver Teal Violet"
)
_ANIMALS = (
    "Badger Bittern Crane Curlew Dolphin Falcon Finch Gecko Hare Heron Ibis Kestrel Lynx Marten Merlin Newt "
    "Osprey Otter Owl Petrel Plover Puffin Raven Robin Salmon Seal Stoat Swift Tapir Tern Walrus Wren"
)


def pseudonym(teams: QuerySet[Team]) -> str:
    """Return a name that none of the teams has, drawn at random so that it says nothing of who has it."""
    name = f"{secrets.choice(_COLOURS.split())} {secrets.choice(_ANIMALS.split())}"
    free, number = name, 1
    while teams.filter(name__iexact=free).exists():
        free = f"{name} {(number := number + 1)}"
    return free


def tidy_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", typed).split())
    if not (len(name) <= MAX_NAME and name.isprintable()):
        raise Refused(f"A team's name is 1 to {MAX_NAME} printable characters.", 400)
    return name


def chosen_name(team: Team, typed: str) -> str:
    """Return the typed name once it is checked or, if it is empty, a new pseudonym."""
    if not (name := tidy_name(typed)):
        return pseudonym(team.competition.teams.all())
    if Team.objects.filter(contest=team.competition.pk, name__iexact=name).exclude(pk=team.pk).exists():
        raise Refused("Another team has that name.", 409)
    baselines = [CONSTANT, NAIVE, *getattr(team.competition.item.assignment.rules, "baselines", {})]
    if name.casefold() in map(str.casefold, baselines):
        raise Refused("A baseline has that name.", 409)
    return name
