import json
import re

import pytest

from hubbub import assets
from hubbub.linker import link


def first_module(anon):
    return re.search(r'import\("\.(/widget/[^"]+)"', anon.get("/embed.js").text)[1]


@pytest.mark.parametrize("encoding", ["br", "gzip", "identity"])
def test_embed_loads_from_any_origin_and_is_revalidated(anon, encoding):
    response = anon.get("/embed.js", headers={"Accept-Encoding": encoding})

    assert "customElements.define" in response.text
    assert response.headers.get("Content-Encoding", "identity") == encoding
    assert response.headers["Access-Control-Allow-Origin"] == "*"
    assert response.headers["Cache-Control"] == "no-cache"
    again = anon.get("/embed.js", headers={"If-None-Match": response.headers["ETag"]})
    assert (again.status_code, again.content) == (304, b"")


def test_upgrade_moves_every_file_and_refuses_the_old_addresses(anon, monkeypatch):
    old = first_module(anon)
    assert "immutable" in anon.get(old).headers["Cache-Control"]

    monkeypatch.setattr(assets, "link", lambda sources: link(sources) | {"new.js": ""})
    monkeypatch.setattr(assets, "build", assets.build.__wrapped__)

    assert anon.get(first_module(anon)).status_code == 200
    refused = anon.get(old)
    assert (refused.status_code, refused.headers["Cache-Control"]) == (404, "no-store")


def placeholders(entry):
    return set(re.findall(r"{(\w+)}", entry if isinstance(entry, str) else entry["other"]))


@pytest.mark.parametrize("language", ["de", "fr", "es", "ja", "ar"])
def test_every_text_is_translated_with_its_placeholders(language):
    catalogues = list(assets.SOURCE_DIR.rglob("en.json"))
    assert catalogues
    for path in catalogues:
        english = json.loads(path.read_text())
        translated = json.loads(path.with_stem(language).read_text())
        for key, entry in english.items():
            assert placeholders(translated[key]) == placeholders(entry), (path, key)
