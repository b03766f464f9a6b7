"""Steps that the tests of live screens share."""


def texts(page):
    return page.locator(".line .text")


def comment(number, **fields):
    return {"id": f"c{number}", "user": "Cy", "user_id": "cy", "text": f"No. {number}", **fields}


def send(page, text):
    page.get_by_label("Your comment").fill(text)
    page.get_by_label("Your comment").press("Enter")


def choose(page, text, act):
    page.locator(".line", has_text=text).click()
    page.get_by_role("dialog").get_by_role("button", name=act, exact=True).click()


def into(items):
    """`items.append`, as a function that Playwright can take for a listener."""

    def add(item):
        items.append(item)

    return add
