from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from unfold.widgets import UnfoldAdminTextareaWidget

from core.refusals import BadInput
from transfer.importing.prefixes import parse_pairs
from transfer.models import ImportJob
from transfer.readers import get_format
from transfer.readers.files import open_source


class PrefixesField(forms.CharField):
    def __init__(self) -> None:
        example = "http://localhost:4000 https://news.org\nhttps://news.org/blog/ /posts/"
        super().__init__(
            label="URL prefixes to replace",
            required=False,
            max_length=100_000,
            widget=UnfoldAdminTextareaWidget(attrs={"rows": 3, "placeholder": example}),
            help_text="If pages have moved: the old prefix, a space and the new, one pair a line.",
        )

    def validate(self, value: str) -> None:
        try:
            parse_pairs(value)
        except BadInput as refusal:
            raise forms.ValidationError(refusal.detail) from refusal


class UploadForm(forms.ModelForm[ImportJob]):
    prefixes = PrefixesField()

    class Meta:
        model = ImportJob
        fields = ("site", "file", "prefixes", "dry_run")
        help_texts = {
            "file": "An export of Disqus, WordPress, Isso, Remark42, Commento, Comentario or"
            " Hubbub: plain, gzipped or zipped.",
            "dry_run": "See the report first. One click then imports the same file.",
        }

    def clean_file(self) -> "UploadedFile[Any]":
        """A wrong file is refused at once, rather than by the job."""
        upload: UploadedFile[Any] = self.cleaned_data["file"]
        try:
            with open_source(upload) as source:
                get_format(source.head)
        except BadInput as refusal:
            raise forms.ValidationError(refusal.detail) from refusal
        self.instance.file_name = str(upload.name)
        return upload


class RestartForm(forms.Form):
    prefixes = PrefixesField()
    dry_run = forms.BooleanField(required=False)
