"""The admin's look and menu."""

from hubbub.settings.base import STATIC_URL, URL_PREFIX

UNFOLD = {
    "SITE_TITLE": "Hubbub",
    "SITE_HEADER": "Hubbub",
    "SITE_SYMBOL": "forum",
    "SITE_URL": f"{URL_PREFIX}/",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": f"{STATIC_URL}icon.svg"}],
    "SHOW_HISTORY": False,
    "STYLES": [f"{STATIC_URL}sites/admin.css"],
    "SCRIPTS": [f"{STATIC_URL}sites/copy.js"],
    "DASHBOARD_CALLBACK": "moderation.dashboard.fill",
    "SIDEBAR": {"navigation": "hubbub.menu.navigation"},
    "COLORS": {
        "primary": {
            "50": "#eef4ff",
            "100": "#dce7fe",
            "200": "#c0d4fd",
            "300": "#94b8fb",
            "400": "#6393f7",
            "500": "#4f80f3",
            "600": "#2852d9",
            "700": "#2141b8",
            "800": "#213895",
            "900": "#203375",
            "950": "#172148",
        }
    },
}
