import pytest
from hypothesis import given
from hypothesis import strategies as st
from rjsmin import jsmin

from hubbub.es_modules import LinkError
from hubbub.linker import link, relocate

OTHERS = {
    "lib.js": "export const a = 1;",
    "twin.js": "export const a = 2;",
    "mount.js": "export default 1;",
    "relay.js": 'export * from "./mount.js";',
    "look.css": "p {}",
    "words.json": "{}",
}


def refusal(sources):
    with pytest.raises(LinkError) as raised:
        link(sources)
    return str(raised.value)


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


@pytest.mark.parametrize(
    ("code", "construct", "reason"),
    [
        ('import { a as b } from "./lib.js";', "a as b", "with `as`"),
        ("const a = 1; export { a as b };", "a as b", "with `as`"),
        ('import * as lib from "./lib.js";', "* as lib", "with `* as`"),
        ('export * as lib from "./lib.js";', "* as lib", "with `* as`"),
        ('import "./lib.js";', None, "must take a name"),
        ('import {} from "./lib.js";', None, "must take a name"),
        ('export { a } from "./lib.js";', None, "Use `export * from`"),
        ('import { a } from "./lib.js"; export { a };', "export { a };", "not declare `a`"),
        ('import { a } from "lib";', None, "must start with ./"),
        ('import { a } from "/lib.js";', None, "must start with ./"),
        ('export * from "lib";', None, "must start with ./"),
        ('import("lib")', None, "must start with ./"),
        ('import { a } from "./gone.js";', None, "There is no gone.js"),
        ('import { a } from "../lib.js";', None, "There is no ../lib.js"),
        ('export * from "./gone.js";', None, "There is no gone.js"),
        ('import("./gone.js")', None, "There is no gone.js"),
        ('import b from "./gone.css" with { type: "css" };', None, "There is no gone.css"),
        ('import { b } from "./lib.js";', None, "lib.js does not export `b`"),
        ('import b from "./lib.js";', None, "lib.js does not export `default`"),
        ('import b from "./relay.js";', None, "relay.js does not export `default`"),
        (
            'export * from "./lib.js"; export * from "./twin.js";',
            'export * from "./twin.js";',
            "lib.js also exports `a`",
        ),
        ("import(path)", None, "one quoted path"),
        ("import(`./${name}.js`)", None, "one quoted path"),
        ('import("./" + name)', None, "one quoted path"),
        ('import("./words.json", { with: { type: "json" } })', None, "one quoted path"),
        ('import("./words.json")', None, "words.json is not a script"),
        ('import look from "./look.css";', None, "CSS needs"),
        ('import look from "./look.css" with { type: "json" };', None, "CSS needs"),
        ('import b from "./mount.js" with { type: "css" };', None, "a script none"),
        ('import { b } from "./words.json" with { type: "json" };', None, "only a default"),
        ("if (ready) { var b = 1; }", "var b = 1;", "Use `let` or `const`"),
        ("for (var b of all) {}", None, "Use `let` or `const`"),
        ("const b = 1 ) ;", ")", "not valid JavaScript"),
    ],
)
def test_a_refusal_names_the_file_the_line_and_the_construct(code, construct, reason):
    message = refusal({"main.js": f"/** Ünïcödé. */\n\n{code}", **OTHERS})

    assert message.startswith(f"main.js:3: `{construct or code}`: ")
    assert reason in message


def test_a_bracket_that_is_never_closed_is_refused():
    assert "not valid JavaScript" in refusal({"main.js": "function f() {\n  g();\n"})


def test_a_cycle_is_refused_unless_it_is_lazy():
    sources = {
        "a.js": 'import { b } from "./b.js"; export const a = 1;',
        "b.js": 'export * from "./c.js";',
        "c.js": 'import { a } from "./a.js"; export const b = 1;',
    }

    assert refusal(sources) == "a.js: Imports form a cycle: a.js → b.js → c.js → a.js."
    assert set(link(sources | {"c.js": 'export const b = () => import("./a.js");'})) == {"a.js"}


@pytest.mark.parametrize(
    "code",
    [
        "const size = 1;",
        "export let other = 1, size;",
        "const { box: [size = 1] } = window;",
        "const { ...size } = window;",
        "async function* size() {}",
        "export default class size {}",
        'import size from "./look.css" with { type: "css" };',
        'import size from "./mount.js";',
    ],
)
def test_two_modules_of_one_file_cannot_share_a_top_level_name(code):
    sources = {
        "main.js": f'import {{ b }} from "./part.js";\n{code}',
        "part.js": "const size = 2; export const b = size;",
        **OTHERS,
    }

    message = refusal(sources)

    assert message.startswith("main.js:2: ")
    assert "part.js has another `size`, and both go into main.js" in message
    assert "part.js" in link(sources | {"second.js": 'import { b } from "./part.js";'})


@pytest.mark.parametrize("use", ['open("/");', "const tools = { open };"])
def test_a_module_cannot_take_over_a_global_that_its_neighbour_uses(use):
    message = refusal(
        {
            "main.js": f'import {{ b }} from "./part.js";\n{use}',
            "part.js": "function open() {} export const b = open;",
        }
    )

    assert message.startswith("main.js:2: `open`: In main.js this would be the `open` of part.js.")


@pytest.mark.parametrize(
    "code",
    [
        "function f(size) { return size; }",
        "const f = ({ size = 1 }) => size, g = size => size;",
        "for (const size of []) f(size);",
        "try {} catch (size) { f(size); }",
        "{ const size = 1; f({ size }); }",
        "const { size: other } = { size: window.size };",
        "const text = 'import size from \"x\"; export default import(size)', found = /import(x)/;",
    ],
)
def test_inner_names_keys_and_text_clash_with_nothing(code):
    files = link(
        {
            "main.js": f"import {{ b }} from './part.js'\n{code}",
            "part.js": "const size = 2; export const b = size",
        }
    )

    assert files == {"main.js": f"const size=2;export const b=size;\n{jsmin(code).rstrip(';')};\n"}


def test_a_name_that_an_inlined_module_passes_on_is_imported_from_its_own_file():
    files = link(
        {
            "main.js": 'import { a } from "./all.js"; f(a);',
            "all.js": 'export * from "./lib.js";',
            "second.js": 'import { a } from "./lib.js";',
            "lib.js": "export const a = 1;",
        }
    )

    assert 'import{a}from"./lib.js";' in files["main.js"]


def test_an_inlined_export_cannot_hide_one_that_the_file_passes_on():
    main = 'export * from "./lib.js"; import { b } from "./part.js";'
    part = "export const a = 2, b = 3;"

    message = refusal(
        {"main.js": main, "part.js": part, "second.js": 'export * from "./lib.js";', **OTHERS}
    )

    assert message == "main.js: `a` would be exported from both lib.js and part.js."


def test_a_module_that_reads_its_own_address_cannot_move_to_another_folder():
    code = "export const here = import.meta.url;"

    message = refusal({"main.js": 'import { here } from "./core/a.js";', "core/a.js": code})

    assert message.startswith("core/a.js:1: `import.meta`: This module goes into main.js")
    assert link({"main.js": 'import { here } from "./a.js";', "a.js": code})


def test_a_file_that_is_served_apart_can_only_load_lazily():
    assert relocate("embed.js", 'import("./a/b.js")', "v1") == 'import("./v1/a/b.js")'
    with pytest.raises(LinkError, match=r"embed\.js:1: .* can only use `import\(\)`"):
        relocate("embed.js", 'import{a}from"./lib.js";', "v1")
