"""What the console takes in. The rules of the chat are checked as the model states them."""

from django import forms

from live.ids import COMMENT_ID_LENGTH
from live.models import Video
from sites.models.commenter import COMMENTER_ID_LENGTH

MAX_SEARCH_CHARACTERS = 100

RulesForm = forms.modelform_factory(Video, fields=["slow_seconds", "members_only", "raid"])


class PageForm(forms.Form):
    before = forms.SlugField(required=False, max_length=2 * COMMENT_ID_LENGTH)
    words = forms.CharField(required=False, max_length=MAX_SEARCH_CHARACTERS)
    author = forms.SlugField(required=False, max_length=COMMENTER_ID_LENGTH)


class ActForm(forms.Form):
    act = forms.CharField()
    comment = forms.CharField(required=False)
    entry = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)
    text = forms.CharField(required=False)
