"""Logistic regression on hashed words, in plain Python.

Words are hashed into a fixed table of one-byte weights, so a filter has one size however much it
has read, loads without parsing, and holds no comment's text.
"""

import math
import random
import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import msgspec

from posting.spam.signs import Sign, find_signs, weigh

HOLD_SCORE = 0.6
MIN_EXAMPLES_PER_CLASS = 20
MAX_EXAMPLES_PER_CLASS = 5_000
# On examples that it has not read, a filter must do this well or it is not used.
MAX_GOOD_HELD = 0.1
MIN_SPAM_HELD = 0.3

SLOTS = 2**17
STEM_LENGTH = 5
# Of a long text only the start and the end are read, which is where a pitch goes.
READ_CHARACTERS = 600
EPOCHS = 10
LEARNING_RATE = 1.0

# Chinese, Japanese and Thai have no spaces: each character is a word, and pairs do the rest.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W{_UNSPACED}]+|[{_UNSPACED}$€£@\U0001f300-\U0001faff]")


class _Row(NamedTuple):
    slots: Sequence[int]
    is_spam: bool


class Filter(msgspec.Struct, frozen=True):
    bias: float
    scale: float
    weights: bytes

    def score(self, slots: Sequence[int]) -> float:
        weights = memoryview(self.weights).cast("b")
        total = sum(map(weights.__getitem__, slots))
        return _logistic(self.bias + self.scale * total / math.sqrt(len(slots)))


class Judgement(NamedTuple):
    score: float
    hold: bool
    # True when the site's trained filter holds the text, and not the fixed signs alone.
    learned: bool


def assess(text: str, trained: Filter | None) -> Judgement:
    signs = find_signs(text)
    learned_score = trained.score(_find_slots(text, signs)) if trained else 0.0
    score = max(weigh(signs), learned_score)
    return Judgement(score, hold=score >= HOLD_SCORE, learned=learned_score >= HOLD_SCORE)


def train(examples: Iterable[tuple[str, bool]]) -> Filter | None:
    """Learn from (text, is spam) pairs, newest first. None if they teach nothing reliable."""
    # A text counts once, with its newest label: a flood of one line is one lesson.
    labels: dict[str, bool] = {}
    for text, is_spam in examples:
        labels.setdefault(text, is_spam)
    good, spam = (
        [text for text, label in labels.items() if label == wanted][:MAX_EXAMPLES_PER_CLASS]
        for wanted in (False, True)
    )
    if min(len(good), len(spam)) < MIN_EXAMPLES_PER_CLASS:
        return None
    rows = [
        _Row(array("I", _find_slots(text, find_signs(text))), labels[text]) for text in good + spam
    ]
    trial = _fit([row for index, row in enumerate(rows) if index % 4])
    return _fit(rows) if _is_reliable(trial, rows[::4]) else None


def _find_slots(text: str, signs: set[Sign]) -> list[int]:
    if len(text) > 2 * READ_CHARACTERS:
        text = f"{text[:READ_CHARACTERS]} {text[-READ_CHARACTERS:]}"
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    stems = [word[:STEM_LENGTH] for word in words]
    features = {
        *words,
        *(f"{stem}-" for stem in stems),
        *map(" ".join, pairwise(stems)),
        *(f"<{sign.name}>" for sign in signs),
        f"<length {len(words).bit_length()}>",
    }
    return [crc32(feature.encode()) % SLOTS for feature in features]


def _fit(rows: list[_Row]) -> Filter:
    """Stochastic gradient descent with a step size per weight (AdaGrad)."""
    weights, squares = [0.0] * SLOTS, [0.01] * SLOTS
    bias = 0.0
    order = random.Random(0)
    for _ in range(EPOCHS):
        for slots, is_spam in order.sample(rows, len(rows)):
            share = 1 / math.sqrt(len(slots))
            error = is_spam - _logistic(bias + share * sum(map(weights.__getitem__, slots)))
            # Never above zero: however much spam a site gets, unknown words are not held.
            bias = min(0.0, bias + 0.05 * error)
            step = error * share
            for slot in slots:
                squares[slot] += step * step
                weights[slot] += LEARNING_RATE * step / math.sqrt(squares[slot])
    scale = max(map(abs, weights)) / 127
    return Filter(bias, scale, array("b", [round(w / scale) for w in weights]).tobytes())


def _is_reliable(trial: Filter, unread: list[_Row]) -> bool:
    def share_held(is_spam: bool) -> float:
        held = [trial.score(row.slots) >= HOLD_SCORE for row in unread if row.is_spam == is_spam]
        return sum(held) / len(held)

    return share_held(False) <= MAX_GOOD_HELD and share_held(True) >= MIN_SPAM_HELD


def _logistic(value: float) -> float:
    return (1 + math.tanh(value / 2)) / 2
