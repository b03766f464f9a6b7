import itertools

from events.log import announce_import
from live.actions import create_video
from live.models import LiveComment
from moderation import tasks
from moderation.learning import get_examples
from moderation.models import StaleFilter
from posting.models import SpamFilter
from tests.cast import set_rules
from tests.shortcuts import run_workers

TOPICS = ["rocket", "harbour", "budget", "garden", "museum", "election", "railway", "library"]
SPAM = ["zorblax tonic cures the {}", "get zorblax tonic for your {}", "{} needs zorblax tonic"]
GOOD = ["I liked the piece on the {}", "the {} story leaves much out", "who pays for the {}?"]


def fill(site, patterns, **fields):
    video = create_video(site=site, title="Show")
    topics = (" ".join(pair) for pair in itertools.combinations(TOPICS, 2))
    texts = (pattern.format(topic) for topic, pattern in itertools.product(topics, patterns))
    LiveComment.objects.bulk_create(
        LiveComment(site=site, video=video, text=text, **fields) for text in texts
    )


def test_imported_spam_teaches_its_own_site_only(news, blog, write, desk):
    fill(news, SPAM, state="spam")
    fill(news, GOOD)
    assert write(news, "zorblax tonic for your cat").state() == "visible"

    announce_import(news.name)
    run_workers()
    tasks.train_filters()

    write(news, "zorblax tonic for your dog")
    assert desk.listed(tab="likely") == ["zorblax tonic for your dog"]
    assert write(news, "I liked the story on the dog").state() == "visible"
    assert write(blog, "zorblax tonic for your dog").state() == "visible"
    assert (SpamFilter.objects.count(), StaleFilter.objects.count()) == (1, 0)


def test_examples_are_decisions_as_they_stand(news, write, desk):
    fill(news, SPAM, state="spam", reason="spam")
    write(news, "published")
    set_rules(news, hold_all=True)
    write(news, "held")
    desk.act("remove", write(news, "rude"))
    run_workers()
    assert not StaleFilter.objects.exists()

    desk.act("spam", write(news, "advert", "live"))
    desk.act("approve", write(news, "approved"))
    desk.undo(desk.act("spam", write(news, "a slip")))

    run_workers()
    assert StaleFilter.objects.exists()
    assert dict(get_examples(news.name)) == {"approved": False, "published": False, "advert": True}
