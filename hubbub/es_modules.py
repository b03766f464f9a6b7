"""Reads what an ES module imports, declares and exports. Refuses syntax that cannot be linked."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

DEFAULT = "default"

_JAVASCRIPT = Language(tree_sitter_javascript.language())
_REFUSALS = {
    "broken": "This is not valid JavaScript.",
    "renaming": "Names cannot be changed with `as`.",
    "namespace": "A module cannot be given a name with `* as`. Import the names that you need.",
    "reexport": "Names cannot be passed on one by one. Use `export * from`.",
    "var": "`var` can reach a scope that other modules share. Use `let` or `const`.",
}
_QUERY = Query(
    _JAVASCRIPT,
    """
    [(ERROR) (MISSING)] @broken
    [(import_specifier alias: (_)) (export_specifier alias: (_))] @renaming
    [(namespace_import) (namespace_export)] @namespace
    (export_statement (export_clause) source: (_)) @reexport
    [(variable_declaration) (for_in_statement kind: "var")] @var

    (call_expression function: (import)) @load
    (meta_property "import") @meta
    [(identifier) (shorthand_property_identifier)] @use
    [
      (variable_declarator name: (_) @binding)
      (formal_parameters (_) @binding)
      (arrow_function parameter: (_) @binding)
      (catch_clause parameter: (_) @binding)
      (for_in_statement kind: _ left: (_) @binding)
      (_ name: (identifier) @binding)
      (import_clause (identifier) @binding)
    ]
    """,
)
_DATA_ATTRIBUTES = {".css": "with{type:css}", ".json": "with{type:json}"}


class LinkError(Exception):
    """The widget's source has something that would break once it is linked."""


@dataclass(frozen=True)
class Reference:
    """A place where a module names another file."""

    node: Node
    target: str


@dataclass(frozen=True)
class Import(Reference):
    """One imported name. `exported` is the target's name for it: the same, or "default"."""

    name: str
    exported: str


class Module:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.source = text.encode()
        self.imports: list[Import] = []
        self.data: list[Import] = []  # Style sheets and JSON.
        self.reexports: list[Reference] = []
        self.declarations: dict[str, Node] = {}
        self.exports: set[str] = set()

        root = Parser(_JAVASCRIPT).parse(self.source).root_node
        found = QueryCursor(_QUERY).captures(root)
        for kind, reason in _REFUSALS.items():
            if kind in found:
                raise self.error(min(found[kind], key=lambda node: node.start_byte), reason)
        self.loads = [self._read_load(call) for call in found.get("load", [])]
        self.meta_uses = found.get("meta", [])
        bound = {name for pattern in found.get("binding", []) for name in _names_in(pattern)}
        # The names that no scope of this module declares: the browser's own, such as `open`.
        self.globals = {_text(use): use for use in found.get("use", []) if _text(use) not in bound}

        for statement in root.named_children:
            if statement.type == "import_statement":
                self._read_import(statement)
            elif source := statement.child_by_field_name("source"):
                self.reexports.append(Reference(statement, self._resolve(statement, source)))
            else:
                declaration = statement.child_by_field_name("declaration") or statement
                self.declarations |= _declared_by(declaration)
        for statement in _children(root, "export_statement"):
            self._read_export(statement)

    def error(self, node: Node, reason: str) -> LinkError:
        line = self.source.count(b"\n", 0, node.start_byte) + 1
        return LinkError(f"{self.path}:{line}: `{' '.join(_text(node).split())[:80]}`: {reason}")

    def rewrite(self, replacements: dict[Node, str]) -> str:
        """The source, with other text in the place of some of its nodes."""
        source = bytearray(self.source)
        for node in sorted(replacements, key=lambda node: -node.start_byte):
            source[node.start_byte : node.end_byte] = replacements[node].encode()
        return source.decode()

    def _read_load(self, call: Node) -> Reference:
        arguments = [each for each in call.named_children[-1].named_children if not each.is_extra]
        if [each.type for each in arguments] != ["string"]:
            raise self.error(call, "`import()` takes one quoted path, and nothing else.")
        return Reference(call, self._resolve(call, arguments[0]))

    def _read_import(self, statement: Node) -> None:
        names: dict[str, str] = {}
        for clause in _children(statement, "import_clause"):
            names |= {_text(name): DEFAULT for name in _children(clause, "identifier")}
            for braces in _children(clause, "named_imports"):
                names |= {_text(n): _text(n) for n in _children(braces, "import_specifier")}
        if not names:
            raise self.error(statement, "An import must take a name. Export a function to call.")

        target = self._resolve(statement, *_children(statement, "string"))
        imports = [Import(statement, target, name, exported) for name, exported in names.items()]
        suffix = posixpath.splitext(target)[1]
        attributes = "".join(map(_text, _children(statement, "import_attribute")))
        attributes = "".join(letter for letter in attributes if letter not in " \n\"',")
        if attributes != _DATA_ATTRIBUTES.get(suffix, ""):
            reason = 'CSS needs `with { type: "css" }`, JSON the type "json", and a script none.'
            raise self.error(statement, reason)
        if not attributes:
            self.imports += imports
        elif [*names.values()] == [DEFAULT]:
            self.data += imports
            self.declarations |= dict.fromkeys(names, statement)
        else:
            raise self.error(statement, "CSS and JSON have only a default export.")

    def _read_export(self, statement: Node) -> None:
        if _children(statement, DEFAULT):
            self.exports.add(DEFAULT)
        elif declaration := statement.child_by_field_name("declaration"):
            self.exports.update(_declared_by(declaration))
        for braces in _children(statement, "export_clause"):
            for name in map(_text, _children(braces, "export_specifier")):
                if name not in self.declarations:
                    raise self.error(statement, f"This module does not declare `{name}`.")
                self.exports.add(name)

    def _resolve(self, statement: Node, string: Node) -> str:
        specifier = _text(string)[1:-1]
        if not specifier.startswith(("./", "../")):
            raise self.error(statement, "A path must start with ./ or ../.")
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.path), specifier))


def _declared_by(statement: Node) -> dict[str, Node]:
    if not statement.type.endswith("_declaration"):
        return {}
    declarators = _children(statement, "variable_declarator") or [statement]
    patterns = [pattern for each in declarators for pattern in each.children_by_field_name("name")]
    return {name: pattern for pattern in patterns for name in _names_in(pattern)}


def _names_in(pattern: Node) -> Iterator[str]:
    """The names that a pattern such as `{a, b: [c = d]}` binds: a and c."""
    match pattern.type:
        case "identifier" | "shorthand_property_identifier_pattern":
            yield _text(pattern)
            return
        case "assignment_pattern" | "object_assignment_pattern":
            parts = pattern.children_by_field_name("left")
        case "pair_pattern":
            parts = pattern.children_by_field_name("value")
        case _:
            parts = pattern.named_children
    for part in parts:
        yield from _names_in(part)


def _children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.children if child.type == kind]


def _text(node: Node) -> str:
    return (node.text or b"").decode()
