import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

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


def test_linker_inlines_what_one_file_needs_and_shares_the_rest():
    files = link(
        {
            "main.js": 'const a = () => import("./a/a.js"), b = () => import("./b.js");',
            "a/a.js": 'import { own } from "./own.js";\nimport { x } from "../shared.js";\nown(x);',
            "a/own.js": 'import { y } from "../shared.js";\nexport const own = y; // import("./z")',
            "b.js": 'import { x } from "./shared.js";\n'
            'import look from "./b.css" with { type: "css" };',
            "b.css": "p {\n  color: red;\n}",
            "shared.js": "export const x = 1, y = 2;",
        }
    )

    assert set(files) == {"main.js", "a/a.js", "b.js", "shared.js"}
    assert files["a/a.js"] == 'import{x,y}from"../shared.js";export const own=y;\nown(x);\n'
    assert 'look.replaceSync("p{color:red}")' in files["b.js"]
    assert 'Promise.all([import("./b.js"),import("./shared.js")])' in files["main.js"]


@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7)).filter(lambda e: e[0] < e[1])))
def test_each_module_runs_once_with_its_imports_in_scope(edges):
    sources = {
        f"m{n}.js": "".join(f'import {{ v{b} }} from "./m{b}.js";' for a, b in edges if a == n)
        + f"export const v{n} = 0;"
        for n in range(8)
    }

    files = link(sources)

    for n in range(8):
        [code] = [code for code in files.values() if f"const v{n}=" in code]
        before = code.partition(f"const v{n}=")[0]
        for needed in (b for a, b in edges if a == n):
            imported = f'import{{v{needed}}}from"./m{needed}.js"' in before
            assert f"const v{needed}=" in before or (imported and f"m{needed}.js" in files)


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
