from playwright.sync_api import expect

from demo import actions
from demo.script import get_script


def test_front_page_leads_to_a_thread_and_a_show_that_is_alive(page, staff, axe):
    actions.create_demo(owner=staff(None, "operator").account)
    page.goto("/")
    axe(page)

    page.get_by_role("link", name="Read a thread").click()
    expect(page.get_by_text("are fiction")).to_be_visible()
    expect(page.get_by_text("the big smudge")).to_be_visible()
    axe(page)

    page.get_by_role("link", name="Live", exact=True).click()
    next_line = get_script().audience[actions.OPENING_LINES + 1].text
    expect(page.get_by_text(next_line).first).to_be_visible()
    axe(page)
