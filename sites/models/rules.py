"""What a site's owner decides about posting."""

from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models

MAX_TEXT_CHARACTERS = 20_000
MAX_WORD_LIST_CHARACTERS = 50_000

Number = models.PositiveIntegerField[int, int]

_WORDS_HELP = (
    "One word or phrase a line, or separated by commas. Whole words match, in any case and through"
    " look-alike letters; a * at the end also matches longer words."
)


def _number(name: str, default: int, least: int, most: int, help_text: str = "") -> Number:
    return models.PositiveIntegerField(
        name,
        default=default,
        validators=[MinValueValidator(least), MaxValueValidator(most)],
        help_text=help_text,
    )


def _words(help_text: str) -> models.TextField[str, str]:
    return models.TextField(
        blank=True, validators=[MaxLengthValidator(MAX_WORD_LIST_CHARACTERS)], help_text=help_text
    )


class Rules(models.Model):
    class Who(models.TextChoices):
        ANYONE = "anyone", "Anyone, guests included"
        MEMBERS = "members", "People who have signed in"
        SSO = "sso", "The site's own users (SSO)"

    class Links(models.TextChoices):
        NOBODY = "nobody", "From nobody"
        GUESTS = "guests", "From guests"
        EVERYONE = "everyone", "From everyone"

    who_may_post = models.CharField(max_length=8, choices=Who, default=Who.ANYONE)
    hold_all = models.BooleanField("hold every comment", default=False)
    hold_newcomers = models.BooleanField(
        default=False, help_text="Until one of their comments has been published."
    )
    hold_guests = models.BooleanField(default=False)
    hold_links = models.CharField(max_length=8, choices=Links, default=Links.GUESTS)
    banned_words = _words(f"A comment with one of these is refused. {_WORDS_HELP}")
    held_words = _words("A comment with one of these waits for approval. Written the same way.")
    max_length = _number("longest comment", 5000, 1, MAX_TEXT_CHARACTERS, "In characters.")
    max_live_length = _number("longest live comment", 1000, 1, 2000, "In characters.")
    edit_window_minutes = _number("minutes to edit", 15, 0, 10_000_000, "0 allows no edits.")
    posts_per_minute = _number("posts per minute", 20, 1, 1_000_000, "For each person.")
    guests_per_address = _number(
        "guests at one address",
        3,
        1,
        100_000,
        "They share this many people's posts and slow mode. Raise it for a venue's Wi-Fi.",
    )
    reports_to_hold = _number("reports that hold a comment", 3, 0, 1000, "0 never holds.")
    close_after_days = _number("days until a page closes", 0, 0, 36_500, "0 leaves pages open.")

    class Meta:
        abstract = True
