"""Version 0.1.0, taken from the repository's history and filled with one of everything.

All that is sent from here goes to that release, so it is in its terms and need never change.
"""

import io
import re
import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace
from urllib.parse import urlsplit

import lxml.html
import pytest

from benchmarks.harness import ROOT
from tests.cast import PASSWORD, as_object
from tests.conftest import wait_until
from tests.hubbub.visitors import Newsroom, Visitor

COMMIT = "efb4492a7d7f35a7cc61a55b9b0897bca1493021"
SITE = "/admin/sites/site/news.org"
QUEUE = "/admin/moderation/queue/"
STORY, MOVED, CLOSED = "https://news.org/story", "https://news.org/moved", "closed"
RULES = {"title": "The News", "banned_words": "darn", "held_words": "crash", "max_length": 400}
RULES |= {"posts_per_minute": 500, "reports_to_hold": 4, "edit_window_minutes": 45}
TASK_SECONDS = 90


def unpack(folder):
    """Put the release's source in a folder, and return the command that runs it."""
    git = ["git", "-C", ROOT]
    if not shutil.which("git"):
        pytest.skip("git is not installed, so the released source cannot be had")
    if subprocess.call([*git, "cat-file", "-e", COMMIT]):
        pytest.skip(f"this checkout's history lacks the released commit, {COMMIT}")
    packed = subprocess.check_output([*git, "archive", "--format=zip", COMMIT])
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        archive.extractall(folder)
    return [sys.executable, str(folder / "manage.py")]


def path_of(link):
    return urlsplit(link).path


class Staff(Visitor):
    """Someone in the admin."""

    def __init__(self, url, **options):
        super().__init__(url, follow_redirects=True, **options)

    def read(self, path, **query):
        response = self.get(path, params=query)
        assert (response.status_code, response.url.path) == (200, path)
        return lxml.html.fromstring(response.text)

    def submit(self, path, form_at=None, **fields):
        [token, *_] = self.read(form_at or path).xpath("//*[@name='csrfmiddlewaretoken']/@value")
        response = self.post(path, data={"csrfmiddlewaretoken": token, **fields})
        assert response.is_success, response.text
        assert "errorlist" not in response.text
        return response

    def change(self, path, **fields):
        """Save a form of the admin, with the fields that are not given left as they are."""
        [form] = self.read(path).xpath("//form[contains(@id, '_form')]")
        return self.submit(path, **dict(form.form_values()) | fields)

    def act(self, act, **fields):
        return as_object(self.submit(f"{QUEUE}act/", form_at=QUEUE, act=act, **fields))


class Contents:
    """Fills a running release. Keeps the people, and the ids and links that they were given."""

    def __init__(self, install, url, mailbox):
        self.url, self.mailbox = url, mailbox
        self.created = install.ask("create_site", "news.org", "--owner=olga@example.org")
        self.news = Newsroom(url, self.created)
        self.blog = Newsroom(url, install.ask("create_site", "blog.net"))
        self.comments, self.lines, self.entries = {}, {}, {}
        self.add_staff()
        self.add_readers()
        self.add_shows()
        self.add_thread()
        self.add_bans()
        self.add_closed_page()
        self.wait_for_tasks(install)

    def add_staff(self):
        self.owner = self.join(self.created["invitation"], "Olga")
        self.owner.change(f"{SITE}/change/", **RULES)
        self.moderator = self.join(self.invite("mia@example.org"), "Mia")
        self.invitation = self.invite("nat@example.org")
        self.moderator.submit("/admin/notifications/watch/", site="news.org", choice="held")
        self.moderator.submit("/admin/notifications/watch/", confirm="")
        self.moderator.submit(path_of(self.mailbox[-1].links[0]))

    def invite(self, email):
        self.owner.submit(f"{SITE}/team/", act="invite", email=email, kind="moderator")
        return path_of(self.mailbox[-1].links[0])

    def join(self, link, name):
        staff, email = Staff(self.url), f"{name.lower()}@example.org"
        staff.submit(path_of(link), name=name, email=email, password1=PASSWORD, password2=PASSWORD)
        return staff

    def add_readers(self):
        anon = self.news.anon
        asked = anon.post(
            "/sessions/email", json={"site": "news.org", "email": "eve@example.org", "name": "Eve"}
        )
        code = {"site": "news.org", "ticket": as_object(asked).ticket, "code": self.mailbox.code}
        self.people = people = SimpleNamespace(
            ana=self.news.sign_in("Ana", friends=["cy"], email="ana@example.org"),
            cy=self.news.sign_in("Cy"),
            dee=self.news.sign_in("Dee"),
            ben=self.news.sign_in("Ben"),
            lia=self.news.sign_in("Lia", role="moderator"),
            tom=self.blog.sign_in("Tom", role="moderator"),
            gus=self.admit(anon.post("/sessions", json={"site": "news.org", "name": "Gus"})),
            eve=self.admit(anon.post("/sessions/code", json=code)),
        )
        as_object(people.eve.put("/account/mail", json={"replies": True}))
        as_object(people.ana.put("/account/mail", json={"replies": True, "language": "de"}))
        self.confirmation = path_of(self.mailbox[-1].links[0])
        self.cy_id = as_object(people.cy.get("/sessions/current")).user.id
        people.gus.put(f"/follows/{self.cy_id}").raise_for_status()

    def admit(self, session):
        return Visitor(self.url, headers={"Authorization": f"Bearer {as_object(session).token}"})

    def write(self, name, by, text=None, parent=None, page=STORY):
        """The name of a comment is also its idempotency key."""
        parent = parent and self.comments[parent]
        sent = self.news.send(by, text or f"The {name} one", page, parent, key=name)
        self.comments[name] = as_object(sent).id
        return f"/comments/{self.comments[name]}"

    def key(self, name):
        """How the admin and an export name a nested comment."""
        return f"{self.comments[name][:12]}.{self.comments[name]}"

    def say(self, name, by, video, text=None):
        body, headers = {"text": text or f"The {name} line"}, {"Idempotency-Key": name}
        self.lines[name] = as_object(by.post(f"{video}/comments", json=body, headers=headers)).id
        return f"{video}/comments/{self.lines[name]}"

    def add_shows(self):
        people = self.people

        def create(title, **fields):
            body = {"site": "news.org", "title": title, **fields}
            return f"/videos/{as_object(people.lia.post('/videos', json=body)).id}"

        self.show, self.ended = create("Launch"), create("Rehearsal")
        self.videos = [self.show, self.ended, create("Landing", starts_at="2999-01-01T00:00:00Z")]
        self.say("past", people.ana, self.ended)
        as_object(people.gus.post(f"{self.ended}/hearts", json={"count": 7}))
        self.say("first", people.ana, self.show)
        self.say("guest", people.gus, self.show, "Bonjour à tous 🚀")
        self.say("held", people.cy, self.show, "Will it crash?")
        act(people.lia, "pin", self.say("pinned", people.lia, self.show))
        act(people.lia, "remove", self.say("removed", people.dee, self.show))
        act(people.ana, "report", self.say("reported", people.cy, self.show), reason="Loud")
        as_object(people.lia.patch(self.videos[2], json={"slow_seconds": 5, "members_only": True}))

    def add_thread(self):
        people = self.people
        top = self.write("top", people.eve, "**Liftoff!** 🚀 <b>as typed</b>")
        self.write("answer", people.cy, "An early answer", parent="top")
        self.write("level 2", people.gus, parent="answer")
        for level in range(3, 8):
            self.write(f"level {level}", people.ana, parent=f"level {level - 1}")
        for voter, value in ((people.ana, 1), (people.gus, 1), (people.dee, -1)):
            as_object(voter.put(f"{top}/vote", json={"value": value}))

        as_object(people.ana.patch(self.write("edited", people.ana), json={"text": "Reworded"}))
        deleted, removed = self.write("deleted", people.cy), self.write("removed", people.dee)
        self.write("under deleted", people.ana, parent="deleted")
        self.write("under removed", people.gus, parent="removed")
        people.cy.delete(deleted).raise_for_status()
        act(people.lia, "remove", removed, reason="Off topic")
        act(people.lia, "spam", self.write("spam", people.dee, "Cheap watches"))
        act(people.lia, "pin", self.write("pinned", people.lia))
        self.write("held", people.ana, "It may crash")
        act(people.lia, "approve", self.write("approved", people.cy, "No crash so far"))
        act(people.ana, "report", self.write("reported", people.cy), reason="Unkind")
        act(people.ana, "report", settled := self.write("settled", people.gus), reason="Wrong")
        act(people.lia, "approve", settled)
        self.moderator.act("trust", posts=self.key("answer"))

        gone = self.news.sign_in("Zed")
        self.write("erased", gone)
        self.write("under erased", people.ana, parent="erased")
        gone.delete("/account").raise_for_status()
        self.erased = gone
        as_object(self.blog.send(people.tom, "On the blog"))

    def add_bans(self):
        people = self.people
        for name in ("banned", "banned too"):
            self.write(name, people.ben)
        self.say("banned", people.ben, self.show)
        ban = self.moderator.act("ban", posts=self.key("banned"), remove="all", reason="Insults")
        self.entries["ban"] = ban.entries
        act(people.lia, "ban", f"/comments/{self.comments['removed']}", minutes=1440)

    def add_closed_page(self):
        self.write("closed", self.people.ana, page=CLOSED)
        self.owner.change(f"{self.page_of('closed')}/change/", closed="on", title="Closed")

    def page_of(self, name):
        return f"/admin/comments/page/{self.comments[name][:12]}"

    def wait_for_tasks(self, install):
        """Until Celery has stored the hearts and their history, and sent the mail."""
        anon = self.news.anon

        def find_mail(to, text):
            return [mail for mail in self.mailbox if mail["To"] == to and text in mail.text]

        wait_until(lambda: as_object(anon.get(self.ended)).hearts == 7, TASK_SECONDS)
        wait_until(lambda: install.sql("SELECT 1 FROM live_moment WHERE hearts = 7"), TASK_SECONDS)
        as_object(self.people.lia.patch(self.ended, json={"state": "ended"}))
        [mail] = wait_until(lambda: find_mail("eve@example.org", "An early answer"), TASK_SECONDS)
        self.unsubscribe = path_of(re.search("<(http.*?)>", mail["List-Unsubscribe"])[1])
        wait_until(lambda: find_mail("mia@example.org", "It may crash"), TASK_SECONDS)

    def leave_work_for_celery(self):
        """With Celery stopped, as it is for an upgrade: a merge, and mail that is not yet sent."""
        people = self.people
        self.write("late answer", people.cy, "A late answer", parent="top")
        self.write("late held", people.ana, "A late crash")

        moved = self.write("moved", people.ana, page=MOVED)
        self.write("under moved", people.cy, parent="moved", page=MOVED)
        self.write("moved removed", people.cy, page=MOVED)
        as_object(people.cy.put(f"{moved}/vote", json={"value": 1}))
        act(people.cy, "report", moved, reason="Before the merge")
        removal = self.moderator.act("remove", posts=self.key("moved removed"), reason="Stale")
        self.entries["moved removed"] = removal.entries
        target = self.comments["top"][:12]
        self.owner.submit(f"{self.page_of('moved')}/move/", to=STORY, merge_into=target)


def act(by, name, comment, **fields):
    by.post(f"{comment}/{name}", json=fields).raise_for_status()
