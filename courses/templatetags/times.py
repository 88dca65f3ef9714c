from django import template

from courses.assignments.deadlines import Deadline
from courses.times import when

register = template.Library()
register.filter("when", when)
register.filter("price_at", Deadline.price)
