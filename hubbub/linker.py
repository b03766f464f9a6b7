"""Joins the widget's ES modules into a few minified files, with no Node and no build step.

A module is written into the one file that needs it. It is a file of its own if several files need
it, has a default export, or is loaded with `import()`. Style sheets and JSON are written into
their importers.

This is concatenation, not compilation. Modules import without `as`, form no cycle,
and share one scope with the rest of their file, so their top-level names must differ.
"""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from graphlib import TopologicalSorter

from rcssmin import cssmin
from rjsmin import jsmin

# These match minified code, in which no comment is left to mislead them.
_STATIC = re.compile(
    r'(?:import\{(?P<names>[\w$,]*)\}|import (?P<default>[\w$]+) |export\*)from"(?P<path>\.[^"]+)";'
)
_DATA = re.compile(r'import (?P<name>[\w$]+) from"(?P<path>\.[^"]+)"with\{type:"(?:css|json)"\};')
_DYNAMIC = re.compile(r'import\("(?P<path>\.[^"]+)"\)')


def link(sources: Mapping[str, str]) -> dict[str, str]:
    """Turn source texts by path into the JavaScript files to serve, by path."""
    linker = _Linker(sources)
    return {file: linker.write(file) for file in linker.members}


def relocate(code: str, folder: str) -> str:
    """Make a top-level file's `import()` calls load from another folder."""
    return _DYNAMIC.sub(lambda match: f'import("./{_join(folder, match["path"])}")', code)


def minify_json(text: str) -> str:
    return json.dumps(json.loads(text), ensure_ascii=False, separators=(",", ":"))


class _Linker:
    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources
        self.code = {path: jsmin(text) for path, text in sources.items() if path.endswith(".js")}
        self.imports = {module: self._targets(_STATIC, module) for module in self.code}
        lazy = {target for module in self.code for target in self._targets(_DYNAMIC, module)}

        self.home: dict[str, str] = {}
        self.members: dict[str, list[str]] = defaultdict(list)
        needed_by: dict[str, set[str]] = defaultdict(set)
        for module in reversed([*TopologicalSorter(self.imports).static_order()]):
            files = needed_by[module]
            stands_alone = module in lazy or "export default" in self.code[module]
            home = module if stands_alone or len(files) != 1 else files.pop()
            self.home[module] = home
            self.members[home].insert(0, module)
            for target in self.imports[module]:
                needed_by[target].add(home)

    def write(self, file: str) -> str:
        names: dict[str, set[str]] = defaultdict(set)
        head = []
        for module in self.members[file]:
            for match in _STATIC.finditer(self.code[module]):
                target = _resolve(module, match["path"])
                if self.home[target] == file:
                    continue
                if match["default"]:
                    names[_relative(target, file)].add(f"default as {match['default']}")
                elif match["names"] is None:
                    head.append(f'export*from"{_relative(target, file)}";')
                else:
                    names[_relative(target, file)].update(filter(None, match["names"].split(",")))
        head += [f'import{{{",".join(sorted(names[path]))}}}from"{path}";' for path in names]
        return "".join(head + [self._body(module, file) for module in self.members[file]])

    def _body(self, module: str, file: str) -> str:
        def load(match: re.Match[str]) -> str:
            """Ask at once for all that the target imports, rather than level by level."""
            target = _resolve(module, match["path"])
            files = [target, *sorted(self._needs(target) - self._needs(file) - {file})]
            calls = [f'import("{_relative(each, file)}")' for each in files]
            return f"Promise.all([{','.join(calls)}]).then(m=>m[0])" if calls[1:] else calls[0]

        def define(match: re.Match[str]) -> str:
            name, text = match["name"], self.sources[_resolve(module, match["path"])]
            if match["path"].endswith(".json"):
                return f"const {name}={minify_json(text)};"
            return f"const {name}=new CSSStyleSheet;{name}.replaceSync({json.dumps(cssmin(text))});"

        return _DATA.sub(define, _DYNAMIC.sub(load, _STATIC.sub("", self.code[module]))) + "\n"

    def _needs(self, file: str) -> set[str]:
        """The other files that must load before this one can run."""
        modules = self.members.get(file, [])
        direct = {self.home[target] for each in modules for target in self.imports[each]} - {file}
        return direct.union(*map(self._needs, direct))

    def _targets(self, pattern: re.Pattern[str], module: str) -> list[str]:
        return [_resolve(module, match["path"]) for match in pattern.finditer(self.code[module])]


def _join(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def _resolve(module: str, specifier: str) -> str:
    return _join(posixpath.dirname(module), specifier)


def _relative(target: str, file: str) -> str:
    path = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{file}"))
    return path if path.startswith("../") else f"./{path}"
