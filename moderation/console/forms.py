"""What the console takes in."""

from django import forms

from live.ids import COMMENT_ID_LENGTH
from live.models import MAX_SLOW_SECONDS
from sites.models.commenter import COMMENTER_ID_LENGTH

MAX_SEARCH_CHARACTERS = 100


class PageForm(forms.Form):
    before = forms.SlugField(required=False, max_length=2 * COMMENT_ID_LENGTH)
    words = forms.CharField(required=False, max_length=MAX_SEARCH_CHARACTERS)
    author = forms.SlugField(required=False, max_length=COMMENTER_ID_LENGTH)


class ActForm(forms.Form):
    act = forms.CharField()
    comment = forms.CharField(required=False)
    entry = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)
    text = forms.CharField(required=False)


class RulesForm(forms.Form):
    slow_seconds = forms.IntegerField(required=False, min_value=0, max_value=MAX_SLOW_SECONDS)
    members_only = forms.NullBooleanField()
    raid = forms.NullBooleanField()
