"""What the console takes in."""

from django import forms

from live.ids import COMMENT_ID_LENGTH
from live.models import MAX_SLOW_SECONDS
from moderation.forms import ListField
from sites.models.commenter import COMMENTER_ID_LENGTH

MAX_SEARCH_CHARACTERS = 100


class FeedForm(forms.Form):
    before = forms.SlugField(required=False, max_length=2 * COMMENT_ID_LENGTH)
    words = forms.CharField(required=False, max_length=MAX_SEARCH_CHARACTERS)
    author = forms.SlugField(required=False, max_length=COMMENTER_ID_LENGTH)


class HeldForm(forms.Form):
    """The ids of the held comments on screen."""

    held = ListField(forms.SlugField(max_length=COMMENT_ID_LENGTH))


class SayForm(forms.Form):
    text = forms.CharField(required=False)


class RulesForm(forms.Form):
    slow_seconds = forms.IntegerField(required=False, min_value=0, max_value=MAX_SLOW_SECONDS)
    members_only = forms.NullBooleanField()
    raid = forms.NullBooleanField()
