from django import template

from exercises import markup

register = template.Library()
register.filter("markdown", markup.block)
register.filter("markdown_inline", markup.inline)
register.filter("python", markup.highlighted)
