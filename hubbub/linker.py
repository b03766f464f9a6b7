"""Joins the widget's ES modules into a few minified files, with no Node and no build step.

A module is written into the one file that needs it. It is a file of its own if several files need
it, has a default export, or is loaded with `import()`. Style sheets and JSON are written into
their importers.

This is concatenation, not compilation: a module shares one scope with the rest of its file.
Whatever that would break raises a LinkError, which names the file, the line and the construct.
"""

import json
import posixpath
from collections import defaultdict
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from rcssmin import cssmin
from rjsmin import jsmin

from hubbub.es_modules import DEFAULT, Import, LinkError, Module, Reference


def link(sources: Mapping[str, str]) -> dict[str, str]:
    """Turn source texts by path into the JavaScript files to serve, by path."""
    linker = _Linker(sources)
    return {file: linker.write(file) for file in linker.members}


def relocate(path: str, code: str, folder: str) -> str:
    """Make a linked top-level file's `import()` calls load from another folder."""
    module = Module(path, code)
    for each in (*module.imports, *module.reexports):
        raise module.error(each.node, "This file is served apart, and can only use `import()`.")
    return module.rewrite(
        {each.node: _load(f"{folder}/{each.target}", path) for each in module.loads}
    )


def minify_json(text: str) -> str:
    return json.dumps(json.loads(text), ensure_ascii=False, separators=(",", ":"))


class _Linker:
    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources
        self.modules = {
            path: Module(path, text) for path, text in sources.items() if path.endswith(".js")
        }
        for module in self.modules.values():
            self._check_targets(module)
        self.imports = {
            path: [each.target for each in (*module.imports, *module.reexports)]
            for path, module in self.modules.items()
        }
        order = _sort(self.imports)

        # For each module, the names that it exports and the module that declares each.
        self.origins: dict[str, dict[str, str]] = {}
        for path in order:
            self.origins[path] = self._find_origins(self.modules[path])

        lazy = {each.target for module in self.modules.values() for each in module.loads}
        self.home: dict[str, str] = {}
        self.members: dict[str, list[Module]] = defaultdict(list)
        needed_by: dict[str, set[str]] = defaultdict(set)
        for path in reversed(order):
            files = needed_by[path]
            stands_alone = path in lazy or DEFAULT in self.origins[path]
            home = path if stands_alone or len(files) != 1 else files.pop()
            self.home[path] = home
            self.members[home].insert(0, self.modules[path])
            for target in self.imports[path]:
                needed_by[target].add(home)

    def write(self, file: str) -> str:
        self._check_scope(file)
        self._check_exports(file)
        members = self.members[file]
        passed_on = {each.target for module in members for each in module.reexports}
        head = [
            f'export*from"{_relative(target, file)}";'
            for target in sorted(passed_on)
            if self.home[target] != file
        ]
        names: dict[str, list[str]] = defaultdict(list)
        for name, each in {each.name: each for m in members for each in m.imports}.items():
            # A module of this file may only be passing the name on from another file.
            is_inside = self.home[each.target] == file
            supplier = self.home[self._origin(each)] if is_inside else each.target
            if supplier != file:
                names[supplier].append(f"default as {name}" if each.exported == DEFAULT else name)
        head += [
            f'import{{{",".join(sorted(names[path]))}}}from"{_relative(path, file)}";'
            for path in names
        ]
        return "".join(head + [self._body(module, file) for module in members])

    def _body(self, module: Module, file: str) -> str:
        statements = (*module.imports, *module.data, *module.reexports)
        replacements = {each.node: "" for each in statements}
        replacements |= {each.node: self._load_at_once(each, file) for each in module.loads}
        code = jsmin(module.rewrite(replacements))
        # Without its semicolon, the last statement could run on into the next module.
        ending = ";\n" if code and not code.endswith(";") else "\n"
        return "".join([*map(self._define, module.data), code, ending])

    def _define(self, data: Import) -> str:
        name, text = data.name, self.sources[data.target]
        if data.target.endswith(".json"):
            return f"const {name}={minify_json(text)};"
        return f"const {name}=new CSSStyleSheet;{name}.replaceSync({json.dumps(cssmin(text))});"

    def _load_at_once(self, load: Reference, file: str) -> str:
        """Ask for all that the target imports, rather than level by level."""
        files = [load.target, *sorted(self._needs(load.target) - self._needs(file) - {file})]
        calls = [_load(each, file) for each in files]
        return f"Promise.all([{','.join(calls)}]).then(m=>m[0])" if calls[1:] else calls[0]

    def _needs(self, file: str) -> set[str]:
        """The other files that must load before this one can run."""
        targets = [target for each in self.members[file] for target in self.imports[each.path]]
        direct = {self.home[target] for target in targets} - {file}
        return direct.union(*map(self._needs, direct))

    def _origin(self, imported: Import) -> str:
        return self.origins[imported.target][imported.exported]

    def _find_origins(self, module: Module) -> dict[str, str]:
        for each in module.imports:
            if each.exported not in self.origins[each.target]:
                raise module.error(each.node, f"{each.target} does not export `{each.exported}`.")
        origins = dict.fromkeys(module.exports, module.path)
        for star in module.reexports:
            for name, origin in self.origins[star.target].items():
                if name != DEFAULT and origins.setdefault(name, origin) != origin:
                    raise module.error(star.node, f"{origins[name]} also exports `{name}`.")
        return origins

    def _check_targets(self, module: Module) -> None:
        scripts = (*module.imports, *module.reexports, *module.loads)
        for each in (*scripts, *module.data):
            if each.target not in self.sources:
                raise module.error(each.node, f"There is no {each.target}.")
        for each in scripts:
            if each.target not in self.modules:
                raise module.error(each.node, f"{each.target} is not a script.")

    def _check_scope(self, file: str) -> None:
        """Each module must mean in this file what it meant alone."""
        meanings: dict[str, tuple[str, str]] = {}  # The declaring module, and the first to name it.
        for module in self.members[file]:
            names = [(name, module.path, node) for name, node in module.declarations.items()]
            names += [(each.name, self._origin(each), each.node) for each in module.imports]
            for name, origin, node in names:
                first_origin, first = meanings.setdefault(name, (origin, module.path))
                if first_origin != origin:
                    reason = f"{first} has another `{name}`, and both go into {file}. Rename one."
                    raise module.error(node, reason)
        for module in self.members[file]:
            for name in sorted(module.globals.keys() & meanings.keys()):
                reason = f"In {file} this would be the `{name}` of {meanings[name][1]}."
                raise module.error(module.globals[name], f"{reason} Import it, or rename that.")
            if module.meta_uses and posixpath.dirname(module.path) != posixpath.dirname(file):
                reason = f"This module goes into {file}, which is in another folder."
                raise module.error(module.meta_uses[0], reason)

    def _check_exports(self, file: str) -> None:
        """A file exports what all its modules do, and that must not hide what it passes on."""
        for module in self.members[file]:
            for name, origin in self.origins[module.path].items():
                if (meant := self.origins[file].get(name, origin)) != origin:
                    raise LinkError(
                        f"{file}: `{name}` would be exported from both {meant} and {origin}."
                    )


def _sort(imports: Mapping[str, list[str]]) -> list[str]:
    """Each module after those that it imports."""
    try:
        return [*TopologicalSorter(imports).static_order()]
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise LinkError(f"{cycle[0]}: Imports form a cycle: {' → '.join(cycle)}.") from None


def _load(target: str, file: str) -> str:
    return f'import("{_relative(target, file)}")'


def _relative(target: str, file: str) -> str:
    path = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{file}"))
    return path if path.startswith("../") else f"./{path}"
