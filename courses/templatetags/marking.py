from django import template

from courses.policy.hand_marks import feedback_on, signed
from courses.web.marking.access import address_of

register = template.Library()
register.simple_tag(address_of, name="question_url")
register.filter(feedback_on)
register.filter(signed)
