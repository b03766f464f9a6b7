from django import template

from moderation.acts.wording import summarize

register = template.Library()
register.filter(summarize)
