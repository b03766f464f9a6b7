import pytest
from celery.contrib.testing.worker import start_worker

from comments.access import find_page_id
from comments.actions import merge_pages
from comments.models import Page
from hubbub.celery import app
from live.actions import create_video
from live.models import LiveComment, Moment
from tests.cast import as_object, set_rules
from tests.shortcuts import pin
from tests.transfer.files import load, sample


@pytest.fixture
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.fixture
def worker():
    with start_worker(app, pool="solo", perform_ping_check=False, loglevel="WARNING"):
        yield


@pytest.fixture
def busy(news, ana, cy, lia, ben, guest, post):
    """news.org with some of everything that an export holds."""
    set_rules(news, banned_words="frak", max_length=1234)
    load(news, sample("disqus.xml"))
    first = post(news, "Liftoff, **Ana** says", by=ana)
    reply = post(news, "Go", parent=first, by=cy)
    post(news, "Me too", parent=reply, by=guest(news))
    post(news, "Elsewhere", by=ana, page="old")
    post(news, "Older still", by=cy, page="older")
    for source, target in (("older", "old"), ("old", "p9")):
        merge_pages(source=page_of(news, source), target=page_of(news, target))
    video = create_video(site=news, title="The launch")
    said = as_object(ana.post(f"/videos/{video.id}/comments", json={"text": "Ana is watching"}))
    as_object(cy.post(f"/videos/{video.id}/comments", json={"text": "So is Cy"}))
    pin(LiveComment.objects.get(id=said.id))
    Moment.objects.create(video=video, second=5, viewers=2, comments=2, hearts=7)
    for response in (
        cy.put(f"/comments/{first.id}/vote", json={"value": 1}),
        ana.put(f"/comments/{reply.id}/vote", json={"value": -1}),
        ana.put(f"/follows/{cy.commenter.id}"),
        ana.post(f"/comments/{reply.id}/report", json={"reason": "Ana finds it curt"}),
        lia.post(f"/comments/{first.id}/pin"),
        lia.post(f"/comments/{post(news, 'Rude').id}/remove", json={"reason": "Rude"}),
    ):
        assert response.is_success, response.text
    news.video, news.first, news.reply = video, first, reply
    return news


def page_of(site, key):
    return Page.objects.get(id=find_page_id(site.name, key))
