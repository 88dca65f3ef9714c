from django import template

from courses.times import when

register = template.Library()
register.filter("when", when)
