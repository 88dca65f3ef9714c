from django import template

from courses.policy.deadlines import Deadline
from courses.policy.times import when

register = template.Library()
register.filter("when", when)
register.filter("late_penalty_at", Deadline.late_penalty)
