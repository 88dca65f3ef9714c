from django import template

from courses.policy.deadlines import Deadline
from courses.policy.times import to_the_second, when

register = template.Library()
register.filter("when", when)
register.filter("to_the_second", to_the_second)
register.filter("late_penalty_at", Deadline.late_penalty)
