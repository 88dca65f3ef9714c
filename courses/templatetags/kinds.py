"""What templates may ask of an assignment's kind."""

from django import template

from courses.policy.kinds import kind_of

register = template.Library()
register.filter("label", lambda assignment: kind_of(assignment).label)
register.filter("has_sittings", lambda assignment: bool(assignment) and kind_of(assignment).has_sittings)
register.filter("has_teams", lambda assignment: bool(assignment) and kind_of(assignment).has_teams)
