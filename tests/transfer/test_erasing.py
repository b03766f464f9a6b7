"""A reader's data, and deleting an account or a site."""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.db import models
from django.urls import reverse
from django.utils import timezone

from comments.models import Comment
from privacy.actions import forget_ended_bans
from sites import bans
from sites.models import Commenter, Site, Token
from tests.transfer.files import export, load
from tests.transfer.test_export import site_models
from transfer import deletion, jobs
from transfer.models import DeletionJob, ExportJob, ImportJob


def everything():
    return {model: list(model._base_manager.values()) for model in site_models()}


def test_a_reader_downloads_their_own_data(busy, ana, cy):
    Commenter.objects.filter(id=ana.commenter.id).update(email="ana@example.com")

    response = ana.get("/account/data")

    data = response.json()
    assert (data["user"]["name"], data["user"]["has_email"]) == ("Ana", True)
    assert [c["text"] for c in data["comments"]] == ["Liftoff, **Ana** says", "Elsewhere"]
    assert [c["text"] for c in data["live_comments"]] == ["Ana is watching"]
    assert [(v["comment"], v["value"]) for v in data["votes"]] == [(busy.reply.id, -1)]
    assert (data["follows"], len(data["reports"])) == ([cy.commenter.id], 1)
    assert "ana@example.com" not in response.text


def test_both_need_a_fresh_sign_in_except_from_a_guest(news, ana, anon, guest):
    gus = guest(news)
    Token.objects.update(created=timezone.now() - timedelta(minutes=11))

    for method, path in (("GET", "/account/data"), ("DELETE", "/account")):
        assert anon.request(method, path).json()["code"] == "bad_token"
        assert ana.request(method, path).json()["code"] == "stale_sign_in"
        assert gus.request(method, path).is_success
    assert [person.name for person in Commenter.objects.all()] == ["Ana"]


def test_deleting_an_account_leaves_tombstones_and_nothing_else(busy, ana, anon, read, wait_for):
    def backlog():
        with anon.stream("GET", f"/videos/{busy.video.id}/comments/stream") as stream:
            return next(line for line in stream.iter_lines() if "So is Cy" in line)

    Commenter.objects.filter(provider="import").update(name="Another")
    Comment.objects.exclude(source_id="").update(author_name="Another")
    assert "Ana" in str(read(busy).comments)
    assert "Ana" in backlog()

    assert ana.delete("/account").status_code == 204

    first, reply, *_ = read(busy).comments
    assert (first.state, first.author, first.html, reply.score) == ("deleted", None, "", 0)
    wait_for(lambda: "Ana" not in backlog())
    for model, rows in everything().items():
        assert "Ana" not in str(rows), model
        assert ana.commenter.id not in str(rows) or model.__name__ in {"LogEntry", "StoredEvent"}
    assert ana.get("/account/data").status_code == 401


def test_deleting_an_account_does_not_lift_a_ban(news, ben, person):
    assert ben.delete("/account").status_code == 204
    forget_ended_bans()
    assert Commenter.objects.get().name == ""

    again = person(news, "Ben")
    assert again.commenter.is_banned

    again.delete("/account")
    bans.unban(again.commenter)
    forget_ended_bans()
    assert not Commenter.objects.exists()


def fill(model, site, links):
    """A row of any table, so that one added later is covered without a change here."""
    if model not in links:
        links[model] = rows_of(model, site).first() or model._base_manager.create(
            **{
                field.name: made_up(field, site, links)
                for field in model._meta.fields
                if not (field.null or field.has_default() or field.db_returning)
            }
        )
    return links[model]


def made_up(field, site, links):
    if field.related_model:
        return fill(field.related_model, site, links)
    kinds = {models.DateField: timezone.now(), models.IntegerField: 1, models.BinaryField: b""}
    kinds |= {models.JSONField: {}}
    fitting = (value for kind, value in kinds.items() if isinstance(field, kind))
    return next(fitting, site.name[: field.max_length])


def rows_of(model, site):
    if model is Site:
        return Site.objects.filter(name=site.name)
    links = {field.name: field for field in model._meta.fields if field.related_model}
    link = links.get("site") or next(iter(links.values()))
    keys = list(rows_of(link.related_model, site).values_list("pk", flat=True))
    return model._base_manager.filter(**{f"{link.attname}__in": keys})


@pytest.fixture
def delete_as(news):
    url = reverse("admin:transfer_delete_site", args=[news.name])

    def delete(client, name=news.name):
        response = client.post(url, {"name": name})
        for job in DeletionJob.objects.filter(site=news):
            jobs.run_job(DeletionJob, job.id)
        return response

    return delete


def test_deleting_a_site_empties_every_table_of_it_alone(
    busy, blog, staff, delete_as, uploads, read
):
    load(blog, export(busy))
    owner = staff(busy, "owner")
    for model in (ImportJob, ExportJob):
        model.objects.create(site=busy, file=ContentFile(b"private", "upload"))
    for site in (blog, busy):
        for model in site_models():
            fill(model, site, {type(owner.account): owner.account})
    kept = {model: set(rows_of(model, blog).values_list("pk")) for model in site_models()}
    assert read(busy).count

    assert delete_as(owner).url == reverse("admin:index")

    for model, rows in kept.items():
        left = model._base_manager.exclude(pk__in=[pk for (pk,) in rows])
        assert set(rows_of(model, blog).values_list("pk")) == rows, model
        assert not [row for row in left if getattr(row, "site_id", "") != "*"], model
    assert uploads() == []


def test_only_an_owner_who_types_its_name_deletes_a_site(news, blog, staff, delete_as, post, anon):
    post(news, "Hello")
    query = {"site": news.name, "page": "p9"}

    assert delete_as(staff(news, "moderator")).status_code == 404
    assert delete_as(staff(blog, "owner")).status_code == 404
    delete_as(staff(news, "owner"), "blog.net")
    assert "Hello" in anon.get("/comments", params=query).text

    delete_as(staff(news, "owner"), " News.org ")
    assert "Hello" not in anon.get("/comments", params=query).text
    assert list(Site.objects.all()) == [blog]


def test_a_site_takes_nothing_new_while_its_interrupted_deletion_waits(
    news, staff, delete_as, ana, anon, monkeypatch
):
    def die(_site_id):
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(deletion, "_purge", die)
        with pytest.raises(SystemExit):
            delete_as(staff(news, "owner"))

    assert anon.post("/sessions", json={"site": news.name, "name": "Gus"}).status_code == 403
    assert ana.get("/sessions/current").status_code == 401
    jobs.run_job(DeletionJob, DeletionJob.objects.get().id)
    assert not Site.objects.exists()
