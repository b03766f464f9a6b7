"""Two sites with a row of every kind, someone in every role, and a way to put it all back.

Each text holds a mark that says whose it is and who may see it.
"""

from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.db import connection, transaction
from django.forms import model_to_dict
from django.test import Client

from comments.models import Comment
from core import caches
from core.db.sharding import update
from core.redis import get_redis
from live.actions import create_video, follow
from live.models import LiveComment
from moderation.reports import report
from notifications.links import make_link
from notifications.models import Subscription, Watch
from signin import sessions
from sites import bans, invitations, tokens
from sites.access import get_staff_commenter
from sites.actions import create_site
from sites.models import Account, Role
from tests.cast import PASSWORD, set_rules, sso_claim
from tests.shortcuts import act
from transfer.models import ImportJob

CSRF = "c" * 32
EXPORT = b'<disqus xmlns="http://disqus.com"></disqus>'

OPERATOR = {"operator"}
AUTHOR = {"news author"}
TOKEN_MODERATORS = {"news sso moderator", "news owner's token"}
READERS = {"news reader", "news guest"} | TOKEN_MODERATORS
POSTERS = READERS | AUTHOR
TOKENS = POSTERS | {"news banned"}
OWNERS = {"news owner"} | OPERATOR
STAFF = OWNERS | {"news moderator", "blog owner, news moderator"}
BLOG_TOKENS = {role.replace("news", "blog") for role in TOKENS}
BLOG_OWNERS = {"blog owner", "blog owner, news moderator"}
BLOG_STAFF = BLOG_OWNERS | {"blog moderator"}
ACCOUNTS = STAFF | BLOG_STAFF | {"no site"}
EVERYONE = TOKENS | BLOG_TOKENS | ACCOUNTS | {"nobody"}
NO_ONE = set()

# Who may ever be shown each kind of mark. "public" ones are secret only inside the admin.
MAY_SEE = {
    "news": {"public": STAFF, "held": STAFF | TOKEN_MODERATORS | AUTHOR, "owned": OWNERS},
    "blog": {
        "public": BLOG_STAFF | OPERATOR,
        "held": BLOG_STAFF | OPERATOR | {"blog author", "blog sso moderator", "blog owner's token"},
        "owned": BLOG_OWNERS | OPERATOR,
    },
}


def bearer(commenter):
    return {"Authorization": f"Bearer {tokens.issue_token(commenter).token}"}


def session(account):
    client = Client()
    client.force_login(account)
    name = settings.SESSION_COOKIE_NAME
    cookie = f"{name}={client.cookies[name].value}; {settings.CSRF_COOKIE_NAME}={CSRF}"
    return {"Cookie": cookie, "X-CSRFToken": CSRF}


def make_account(email, *roles, **fields):
    account = Account.objects.create_user(email, PASSWORD, **fields)
    for site, kind in roles:
        Role.objects.create(site=site, account=account, kind=kind)
        get_staff_commenter(account, site)
    return account


def make_site(http, name):
    """`roles` has the headers that each role sends, and `ids` the values for a case's URL."""
    tag = name.partition(".")[0]
    public, held, owned = (f"{kind}-of-{tag}" for kind in ("public", "held", "owned"))
    site = create_site(name=name, title=public)
    set_rules(site, held_words=held)

    def member(who, **claims):
        signed = sso_claim(site, f"{who} {public}", **claims)
        return sessions.sign_in_with_sso(site=site, signed=signed, address="192.0.2.1")

    people = {
        who: member(who, email=f"{who}@mail-of-{tag}.example") for who in ("author", "reader")
    }
    people |= {"banned": member("banned"), "sso moderator": member("mod", role="moderator")}
    people["guest"] = sessions.sign_in_guest(site=site, name=public, address="192.0.2.2")
    bans.ban(people["banned"])
    accounts = {kind: make_account(f"{kind}@{name}", (site, kind)) for kind in Role.Kind.values}
    people["owner's token"] = get_staff_commenter(accounts["owner"], site)
    roles = {who: bearer(commenter) for who, commenter in people.items()}
    roles |= {kind: session(account) for kind, account in accounts.items()}

    def say(model, url, text, **body):
        answer = http.post(url, json={"text": text, **body}, headers=roles["author"])
        return model.objects.get(id=answer.raise_for_status().json()["id"])

    video = create_video(site=site, title=public)
    on_page = {"model": Comment, "url": "/comments", "site": name, "page": "p9", "title": public}
    on_video = {"model": LiveComment, "url": f"/videos/{video.id}/comments"}
    comment, live, pinned, pinned_live = (
        say(text=f"{public} {word}", **where) for word in "ab" for where in (on_page, on_video)
    )
    waiting, waiting_live = (say(text=held, **where) for where in (on_page, on_video))
    hidden = say(text=f"{public} c", **on_page)
    banneds, banneds_live = (say(text=f"{public} d", **where) for where in (on_page, on_video))
    for post in (banneds, banneds_live):
        update(post, author=people["banned"])
    moderator = people["sso moderator"]
    entry = act("remove", moderator, hidden, reason=held)
    for post in (pinned, pinned_live):
        act("pin", moderator, post)
    report(reporter=people["owner's token"], post=pinned, address="", reason=held)
    follow(follower=people["reader"], user_id=moderator.id)
    act("trust", moderator, person=people["banned"])
    invitation = invitations.invite(site=site, email="invited@example.org", kind="moderator")
    job = ImportJob.objects.create(
        site=site, file="kept", file_name=owned, state="failed", error=owned
    )
    wish = Subscription.objects.create(site=site, reader=people["author"], language="en")
    watch = Watch.objects.create(site=site, account=accounts["owner"], choice="held")

    rules = model_to_dict(site) | {"origins": " ".join(site.origins)}
    ids = {
        "site": name,
        "page": comment.page_id,
        "comment": comment.id,
        "pinned": pinned.id,
        "held": waiting.id,
        "held_key": waiting.key,
        "video": video.id,
        "live": live.id,
        "pinned_live": pinned_live.id,
        "held_live": waiting_live.id,
        "held_live_key": waiting_live.key,
        "banneds": banneds.id,
        "banneds_live": banneds_live.id,
        "person": people["author"].id,
        "banned": people["banned"].id,
        "followed": moderator.id,
        "entry": entry.id,
        "job": job.id,
        "account": accounts["owner"].id,
        "role": accounts["moderator"].roles.get().id,
        "invitation": invitation.id,
        "invitation_key": invitation.key,
        "sso": sso_claim(site, "Newcomer"),
        "confirm_link": make_link("confirm", wish),
        "stop_link": make_link("stop", wish),
        "mute_link": make_link("mute", watch),
        "rules": urlencode(
            {
                name: value or "" if isinstance(value, bool) else value
                for name, value in rules.items()
            }
        ),
        "site_type": ContentType.objects.get_for_model(site).id,
    }
    marks = {
        "public": [public, name, comment.page_id, video.id, people["author"].id],
        "held": [held],
        "owned": [owned, site.sso_secret, invitation.key],
        "personal": [f"mail-of-{tag}", people["guest"].address_hash],
    }
    return SimpleNamespace(site=site, roles=roles, ids=ids, marks=marks)


class World:
    def __init__(self, http):
        self.http = http
        self.news, self.blog = (make_site(http, name) for name in ("news.example", "blog.example"))
        both = (self.blog.site, "owner"), (self.news.site, "moderator")
        self.roles = {
            "nobody": {},
            **{f"news {role}": headers for role, headers in self.news.roles.items()},
            **{f"blog {role}": headers for role, headers in self.blog.roles.items()},
            "blog owner, news moderator": session(make_account("both@example.org", *both)),
            "no site": session(make_account("none@example.org")),
            "operator": session(make_account("operator@example.org", is_superuser=True)),
        }
        self.ids = self.news.ids | {f"their_{name}": each for name, each in self.blog.ids.items()}
        self.tables = set(connection.introspection.django_table_names()) - {"django_content_type"}
        self.start = self.dump()

    def ask(self, case, role):
        """Returns whether the role was served, after checking all that it was shown."""
        ids = self.ids
        method, url = case.request.format(**ids).split()
        sent = {}
        if isinstance(case.body, dict):
            sent["json"] = {
                k: v.format(**ids) if isinstance(v, str) else v for k, v in case.body.items()
            }
        elif case.body:
            sent["data"] = dict(parse_qsl(case.body.format(**ids), keep_blank_values=True))
            if sent["data"].pop("file", None) is not None:
                sent["files"] = {"file": ("export.xml", EXPORT)}
        response = self.http.request(method, url, headers=self.roles[role], **sent)

        assert response.status_code < 500, role
        shown = f"{response.text} {unquote(str(response.headers))}"
        for tag, kinds in MAY_SEE.items():
            for kind, marks in getattr(self, tag).marks.items():
                is_open = kind == "public" and not url.startswith("/admin/")
                if not is_open and role not in kinds.get(kind, NO_ONE):
                    leaked = [
                        mark for mark in marks if mark in shown and mark not in f"{url} {sent}"
                    ]
                    assert not leaked, f"{role} saw what is {kind} on {tag}"
        goes_to = urlsplit(response.headers.get("Location", "")).path
        return response.status_code < 400 and goes_to not in {"/admin/", "/admin/login/"}

    def dump(self):
        """Every table, in the text form of COPY."""
        rows = {}
        with connection.cursor() as cursor:
            for table in self.tables:
                with cursor.copy(f"COPY {table} TO STDOUT") as copy:
                    rows[table] = {bytes(row).decode() for row in copy}
        return rows

    def find_changes(self, site):
        """The rows of a site that differ from the start."""
        now = self.dump()
        changed = (f"{table}: {row}" for table in now for row in now[table] ^ self.start[table])
        return [row for row in changed if any(mark in row for mark in site.marks["public"])]

    def reset(self):
        now = self.dump()
        with transaction.atomic(), connection.cursor() as cursor:
            # Citus needs this to change split and whole tables together; PostgreSQL ignores it.
            cursor.execute("SET LOCAL citus.multi_shard_modify_mode TO 'sequential'")
            for table in (table for table in now if now[table] != self.start[table]):
                cursor.execute(f"DELETE FROM {table}")
                with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                    copy.write("".join(self.start[table]))
        get_redis().flushdb()
        caches.clear_caches()
