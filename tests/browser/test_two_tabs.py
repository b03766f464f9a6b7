"""One owner, with the same form open twice."""

from playwright.sync_api import expect

from sites.models import Site
from tests.cast import set_rules


def test_two_tabs_on_the_rules_keep_each_others_edits(admin_page, staff, news):
    set_rules(news, origins=["https://news.org"], banned_words="spam\neggs", held_words="\na\nb\n")
    first = admin_page(staff(news, "owner"))
    second = first.context.new_page()
    for tab, name in ((first, "first"), (second, "second")):
        tab.goto("/admin/sites/site/news.org/change/")
        tab.get_by_label("Allowed origins").fill(f"https://news.org\nhttps://{name}.example")
        tab.get_by_label("Banned words").fill(f"spam\n{name}")
    second.get_by_label("Held words").fill("ham")
    second.get_by_label("Hold guests").check()
    second.get_by_role("button", name="Save").click()
    expect(second.get_by_text("was changed successfully")).to_be_visible()

    first.get_by_role("button", name="Save").click()
    expect(first.get_by_text("someone added “second” and removed “eggs”")).to_be_visible()
    expect(first.get_by_label("Banned words")).to_have_value("spam\nfirst")
    first.get_by_role("button", name="Save").click()
    expect(first.get_by_text("was changed successfully")).to_be_visible()

    site = Site.objects.get()
    assert site.hosts == ["news.org", "second.example", "first.example"]
    assert site.banned_words.split() == ["spam", "first"]
    assert (site.held_words, site.hold_guests) == ("ham", True)
