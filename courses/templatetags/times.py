from django import template

from courses.policy.deadlines import Deadline
from courses.policy.times import when

register = template.Library()
register.filter("when", when)
register.filter("price_at", Deadline.price)
