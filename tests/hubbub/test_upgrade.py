"""Today's code opens the data folder, the backup and the export of the released version."""

import json
from types import SimpleNamespace

import pytest
from websockets.sync.client import connect

from tests.cast import PASSWORD, as_object
from tests.conftest import wait_until
from tests.hubbub.released import (
    CLOSED,
    MOVED,
    QUEUE,
    SITE,
    STORY,
    TASK_SECONDS,
    Contents,
    Staff,
    unpack,
)
from tests.hubbub.visitors import Newsroom, Visitor
from tests.signin.mailbox import receive_mail

WEB, CELERY = ("--role=web", "--no-demo"), ("--role=worker", "--role=beat")
LINE_TYPES = {"site", "commenter", "page", "comment", "vote", "merged_page", "video"}
LINE_TYPES |= {"live_comment", "moment", "follow", "report", "log_entry"}
TABS = ("held", "published", "removed", "spam", "all")
OWN_ROUTES = ["/sessions/current", "/account/data", "/account/mail", "/follows"]
OWN_ROUTES += [f"/comments/mine?site=news.org&page={STORY}"]


def run(install, *arguments):
    done = install.run(*arguments)
    assert done.returncode == 0, done.stderr


def cut_to(new, old):
    """A new answer without the fields that the old one lacks."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: cut_to(new[key], old[key]) for key in old if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(cut_to, new, old))
    return new


def same_person(person, url):
    if isinstance(person, Staff):
        return Staff(url, cookies=person.cookies)
    return Visitor(url, headers=person.headers)


def read_public(url, contents):
    """What anyone is told of news.org: screens, counts, permalinks, videos and a replay."""
    pages = (STORY, MOVED, CLOSED)
    paths = [
        f"/comments?site=news.org&page={page}&sort={sort}"
        for page in pages
        for sort in ("top", "new", "old")
    ]
    paths += [f"/comments/counts?site=news.org&page={page}" for page in pages]
    paths += [f"/comments/{comment}/thread" for comment in contents.comments.values()]
    paths += [*contents.videos, f"{contents.ended}/replay?from=0"]
    with Visitor(url) as anon:
        return {path: describe(anon.get(path)) for path in paths}


def read_private(url, contents):
    """What each token's holder is told."""
    answers = {}
    for name, person in vars(contents.people).items():
        with same_person(person, url) as client:
            answers |= {f"{name} {path}": describe(client.get(path)) for path in OWN_ROUTES}
    return answers


def describe(response):
    """A refusal's sentence may be reworded; its status and its code may not."""
    answer = response.json()
    return answer if response.is_success else [response.status_code, answer["code"]]


def read_queue(staff, tab):
    return staff.read(QUEUE, tab=tab).xpath("//article/@data-key")


def export(install, file):
    """The lines of news.org's export, between the version and the count."""
    run(install, "export_comments", "news.org", file)
    return [json.loads(line) for line in file.read_text().splitlines()[1:-1]]


def after_merge(value, release):
    """A report or log entry from before a merge may name its comment by either id."""
    text = json.dumps(value)
    for name in ("moved", "moved removed"):
        [new] = [line["id"] for line in release.lines if line.get("text") == f"The {name} one"]
        text = text.replace(release.contents.key(name), f"{new[:12]}.{new}")
        text = text.replace(release.contents.comments[name], new)
    return json.loads(text)


def check_lines(lines, release):
    """Each line of the release's export is among these, by the fields that it had."""
    # The report and the log entry from before the merge have tests of their own.
    old, new = (
        [line for line in each if line.get("reason") not in {"Before the merge", "Stale"}]
        for each in (release.lines, lines)
    )
    for kind in LINE_TYPES:
        expected = [line for line in old if line["type"] == kind]
        found = [cut_to(line, expected[0]) for line in new if line["type"] == kind]
        assert sorted(found, key=repr) == sorted(expected, key=repr)


@pytest.fixture(scope="module")
def mailbox():
    with receive_mail() as received:
        received.url = f"smtp://{received.host}:{received.port}"
        yield received


@pytest.fixture(scope="module")
def release(new_shared_install, tmp_path_factory, mailbox):
    """A stopped install of the release, its backup, its export, and what it answered."""
    install = new_shared_install(EMAIL_URL=mailbox.url)
    todays_program, install.program = install.program, unpack(tmp_path_factory.mktemp("release"))
    url, celery = install.up(*WEB).url, install.up(*CELERY)
    contents = Contents(install, url, mailbox)
    celery.stop()
    contents.leave_work_for_celery()

    files = tmp_path_factory.mktemp("files")
    release = SimpleNamespace(
        install=install,
        contents=contents,
        public=read_public(url, contents),
        private=read_private(url, contents),
        queues={tab: read_queue(contents.moderator, tab) for tab in TABS},
        lines=export(install, files / "news.jsonl"),
        export=files / "news.jsonl",
        backup=files / "hubbub.backup",
    )
    run(install, "backup", release.backup)
    install.close()
    install.program = todays_program
    assert {line["type"] for line in release.lines} == LINE_TYPES
    assert "Before the merge" in json.dumps(release.private)
    return release


@pytest.fixture(scope="module", params=["data folder", "backup"])
def today(request, release, new_shared_install, mailbox):
    """Today's code on what the release stored, and what it answered before any test wrote."""
    install, contents = release.install, release.contents
    if request.param == "backup":
        install = new_shared_install(EMAIL_URL=mailbox.url)
        run(install, "restore", release.backup)
    mailbox.clear()
    url = install.up(*WEB).url
    people = {name: same_person(each, url) for name, each in vars(contents.people).items()}
    moderator = same_person(contents.moderator, url)
    yield SimpleNamespace(
        **people,
        install=install,
        url=url,
        news=Newsroom(url, contents.created),
        moderator=moderator,
        public=read_public(url, contents),
        private=read_private(url, contents),
        queues={tab: read_queue(moderator, tab) for tab in (*TABS, "reported")},
        lines=export(install, install.path.parent / "today.jsonl"),
    )
    install.close()


@pytest.fixture(scope="module")
def imported(release, new_shared_install):
    """A new install of today's code that has imported the release's export."""
    install = new_shared_install()
    url = install.up(*WEB).url
    news = Newsroom(url, install.ask("create_site", "news.org"))
    run(install, "import_comments", "news.org", release.export)
    return SimpleNamespace(
        news=news,
        public=read_public(url, release.contents),
        lines=export(install, install.path.parent / "again.jsonl"),
    )


def test_screens_permalinks_and_videos_are_as_they_were(release, today):
    assert cut_to(today.public, release.public) == release.public


def test_tokens_reach_what_they_reached(release, today):
    old, new = after_merge(release.private, release), after_merge(today.private, release)

    assert cut_to(new, old) == old
    assert same_person(release.contents.erased, today.url).get("/account/data").status_code == 401


def test_every_row_is_exported_as_it_was(release, today):
    check_lines(today.lines, release)
    assert "Stale" in [line.get("reason") for line in today.lines]


def test_the_queue_lists_what_it_listed(release, today):
    contents = release.contents

    assert all(release.queues.values())
    assert {tab: today.queues[tab] for tab in TABS} == release.queues
    reported = {key.partition(".")[2] for key in today.queues["reported"]}
    assert reported >= {contents.comments["reported"], contents.lines["reported"]}
    assert contents.comments["settled"] not in reported


def test_a_show_opens_with_its_backlog_and_its_pin(release, today):
    with connect(
        f"{today.url}{release.contents.show}/ws".replace("http", "ws"), proxy=None
    ) as feed:
        frame = json.loads(feed.recv(30))

    lines = [release.contents.lines[name] for name in ("first", "guest", "pinned", "reported")]
    assert [comment["id"] for comment in frame["backlog"]] == lines
    assert frame["pinned"]["text"] == "The pinned line"


def test_celery_sends_the_mail_that_was_due_and_no_other(today, mailbox):
    def sent():
        return {mail["To"]: mail.text for mail in mailbox}

    celery = today.install.up(*CELERY)
    wait_until(lambda: {"eve@example.org", "mia@example.org"} <= sent().keys(), TASK_SECONDS)
    celery.stop()

    assert len(mailbox) == 2
    assert "A late answer" in sent()["eve@example.org"]
    assert "An early answer" not in sent()["eve@example.org"]
    assert "A late crash" in sent()["mia@example.org"]
    assert "It may crash" not in sent()["mia@example.org"]


def test_links_in_old_mail_work(release, today):
    today.news.anon.post(release.contents.confirmation)
    today.news.anon.post(release.contents.unsubscribe)
    newcomer = Staff(today.url)
    fields = {"name": "Nat", "email": "nat@example.org", "password1": PASSWORD}
    newcomer.submit(release.contents.invitation, **fields, password2=PASSWORD)

    assert as_object(today.ana.get("/account/mail")).replies == "on"
    assert as_object(today.eve.get("/account/mail")).replies == "off"
    assert read_queue(newcomer, "spam") == release.queues["spam"]


def test_staff_sign_in_to_the_roles_that_they_had(today):
    owner = Staff(today.url)
    owner.submit("/admin/login/", username="olga@example.org", password=PASSWORD)

    assert "mia@example.org" in owner.read(f"{SITE}/team/").text_content()
    assert today.moderator.get(f"{SITE}/team/", follow_redirects=False).status_code != 200


def test_people_carry_on_under_the_same_rules(release, today):
    contents, news = release.contents, today.news
    ids, show = contents.comments, f"{contents.show}/comments"

    reply = as_object(news.send(today.eve, "Still here", STORY, ids["moved"]))
    assert reply.id in news.read_all(MOVED)[1]
    assert as_object(today.cy.post(show, json={"text": "Still watching"})).state == "visible"
    assert as_object(news.send(today.gus, "From a banned address", STORY)).state == "held"
    assert as_object(today.ana.put(f"/comments/{ids['top']}/vote", json={"value": 1})).score == 1
    assert as_object(today.ana.patch(f"/comments/{ids['edited']}", json={"text": "Again"})).edited
    assert today.lia.post(f"/comments/{ids['held']}/approve").status_code == 204
    assert as_object(news.sign_in("Cy").get("/sessions/current")).user.id == contents.cy_id

    refused = [
        news.send(today.ben, "Banned for good", STORY),
        news.send(today.dee, "Banned for a day", STORY),
        news.send(today.ana, "Oh darn", STORY),
        news.send(today.ana, "Too late", CLOSED),
    ]
    assert [each.json()["code"] for each in refused] == [
        "banned",
        "banned",
        "banned_word",
        "closed",
    ]


def test_a_post_that_is_retried_across_the_upgrade_is_saved_once(release, today):
    contents = release.contents
    nested = today.news.send(today.cy, "The reported one", STORY, key="reported")
    live = today.ana.post(
        f"{contents.show}/comments",
        json={"text": "The first line"},
        headers={"Idempotency-Key": "first"},
    )

    assert as_object(nested).id == contents.comments["reported"]
    assert as_object(live).id == contents.lines["first"]


def test_a_ban_from_the_log_can_be_undone(release, today):
    today.moderator.act("undo", entries=release.contents.entries["ban"])

    assert {"The banned one", "The banned too one"} <= set(today.news.texts(STORY))
    as_object(today.news.send(today.ben, "I am back", STORY))


def test_a_report_and_an_act_from_before_a_merge_follow_their_comments(release, today):
    today.moderator.act("undo", entries=release.contents.entries["moved removed"])

    assert after_merge(release.contents.key("moved"), release) in today.queues["reported"]
    assert "The moved removed one" in today.news.texts(STORY)


def test_the_export_is_imported_whole(release, imported):
    cy = as_object(imported.news.sign_in("Cy").get("/sessions/current"))

    check_lines(imported.lines, release)
    assert cut_to(imported.public, release.public) == release.public
    assert cy.user.id == release.contents.cy_id


def test_an_imported_log_entry_from_before_a_merge_names_its_comment(release, imported):
    [key] = [line["post_key"] for line in imported.lines if line.get("reason") == "Stale"]

    assert after_merge(key, release) == after_merge(release.contents.key("moved removed"), release)
