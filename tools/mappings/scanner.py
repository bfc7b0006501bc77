"""Lists what a set of headers declares."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from clang import cindex

from tools.mappings.compiler import MAIN_FILE, Cache, parse
from tools.mappings.kits import Kit, Release

KINDS = {
    **dict.fromkeys(["FUNCTION_DECL", "FUNCTION_TEMPLATE"], "function"),
    **dict.fromkeys(["STRUCT_DECL", "UNION_DECL", "CLASS_DECL", "CLASS_TEMPLATE", "ENUM_DECL"], "type"),
    **dict.fromkeys(["TYPEDEF_DECL", "TYPE_ALIAS_DECL", "TYPE_ALIAS_TEMPLATE_DECL"], "type"),
    **dict.fromkeys(["NAMESPACE", "NAMESPACE_ALIAS"], "namespace"),
    "ENUM_CONSTANT_DECL": "enumerator",
    "MACRO_DEFINITION": "macro",
    "VAR_DECL": "variable",
    "USING_DECLARATION": "function",
}
TAGS = {"STRUCT_DECL": "struct", "UNION_DECL": "union", "ENUM_DECL": "enum"}
PRIVATE_NAMESPACE = re.compile(r"_.*|details?|internal|impl|std|.*_detail")
IDENTIFIER = re.compile(r"[A-Za-z_]\w*")


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    is_optional: bool


@dataclass(frozen=True)
class Signature:
    result: str
    parameters: tuple[Parameter, ...]
    is_template: bool
    is_variadic: bool

    @property
    def counts(self) -> range:
        """The numbers of arguments that a call may have."""
        least = sum(not parameter.is_optional for parameter in self.parameters)
        return range(least, 99 if self.is_variadic else len(self.parameters) + 1)


@dataclass
class Declaration:
    name: str  # with its namespaces
    kind: str
    file: str  # as it is included; empty for one of the compiler's or the system's
    through: str  # the header in the main file that first led there
    release: Release
    is_deprecated: bool = False
    signatures: list[Signature] = field(default_factory=list)
    fields: tuple[str, ...] = ()  # in order, with those of nested unnamed types as "outer.inner"
    identity: str = ""  # the canonical type, which aliases share
    value: str = ""  # of an enumerator or a macro
    tag: str = ""  # "struct", "union" or "enum", if the name may follow that word
    alias_of: str = ""  # for a macro that only respells another name


Declarations = dict[str, Declaration]


def spell(type_: Any) -> str:
    return re.sub(r"\b(?:enum|struct|union) |\s*\b(?:__)?restrict(?:__)?\b", "", type_.spelling).strip()


def has_default(parameter: Any) -> bool:
    return kind_of(parameter.type) != "CONSTANTARRAY" and any(
        child.kind.is_expression() for child in parameter.get_children()
    )


def signature_of(cursor: Any) -> Signature:
    parameters = tuple(
        Parameter(spell(child.type), child.spelling, has_default(child))
        for child in cursor.get_children()
        if kind_of(child) == "PARM_DECL"
    )
    is_variadic = "..." in cursor.type.spelling
    return Signature(spell(cursor.result_type), parameters, kind_of(cursor) != "FUNCTION_DECL", is_variadic)


def kind_of(cursor_or_type: Any) -> str:
    try:
        return str(cursor_or_type.kind.name)
    except ValueError:  # a kind that the bindings do not list
        return ""


def is_unnamed(cursor: Any) -> bool:
    return not IDENTIFIER.fullmatch(cursor.spelling)


def fields_of(record: Any, prefix: str = "") -> Iterator[str]:
    for member in record.get_fields():
        inner = member.type.get_canonical()
        if is_unnamed(member):
            yield from fields_of(inner, prefix) if kind_of(inner) == "RECORD" else ()
            continue
        yield prefix + member.spelling
        if kind_of(inner) == "RECORD" and is_unnamed(inner.get_declaration()):
            yield from fields_of(inner, f"{prefix}{member.spelling}.")


class Scanner:
    def __init__(self, kit: Kit, unit: Any) -> None:
        self.kit = kit
        self.found: Declarations = {}
        self.macros: Declarations = {}
        self.system_names: set[str] = set()
        self.places: dict[str, tuple[str, str, Release] | None] = {}
        self.roots: dict[str, str] = {}
        for include in unit.get_includes():
            source = include.source.name if include.source else MAIN_FILE
            self.roots.setdefault(include.include.name, self.roots.get(source, include.include.name))

    def relative(self, path: str) -> tuple[str, Release] | None:
        for part in self.kit.parts:
            if path.startswith(f"{part.include}/"):
                name = path.removeprefix(f"{part.include}/").removeprefix("cccl/")
                return re.sub(r"[^/]+/\.\./", "", name), part.release
        return None

    def place_of(self, cursor: Any) -> tuple[str, str, Release] | None:
        file = cursor.location.file
        path = file.name if file else ""
        if path not in self.places:
            own, root = self.relative(path), self.relative(self.roots.get(path, ""))
            if own:
                self.places[path] = (own[0], root[0] if root else "", own[1])
            else:  # Clang's own headers hold HIP's mathematical functions.
                self.places[path] = ("", "", self.kit.release) if "/__clang_hip" in path else None
        return self.places[path]

    def visit(self, parent: Any, scope: str) -> None:
        for cursor in parent.get_children():
            clang_kind = kind_of(cursor)
            if clang_kind in ("LINKAGE_SPEC", "UNEXPOSED_DECL"):
                self.visit(cursor, scope)
            if clang_kind not in KINDS:
                continue
            place = self.place_of(cursor)
            if not place:
                self.system_names.add(scope + cursor.spelling)
            elif clang_kind == "NAMESPACE":
                self.visit_namespace(cursor, scope, place)
            else:
                if not is_unnamed(cursor):
                    self.add(
                        cursor, clang_kind, Declaration(scope + cursor.spelling, KINDS[clang_kind], *place)
                    )
                if clang_kind == "ENUM_DECL" and not cursor.is_scoped_enum():
                    self.visit(cursor, scope)

    def visit_namespace(self, cursor: Any, scope: str, place: tuple[str, str, Release]) -> None:
        name = cursor.spelling
        if not name or cindex.conf.lib.clang_Cursor_isInlineNamespace(cursor) or name == "__v1":
            self.visit(cursor, scope)
        elif not PRIVATE_NAMESPACE.fullmatch(name):
            self.found.setdefault(scope + name, Declaration(scope + name, "namespace", *place))
            self.visit(cursor, f"{scope}{name}::")

    def add(self, cursor: Any, clang_kind: str, new: Declaration) -> None:
        if clang_kind == "MACRO_DEFINITION":
            new.value = " ".join(token.spelling for token in cursor.get_tokens())[len(new.name) :].strip()
            self.macros[new.name] = new
            return
        new.is_deprecated = cursor.availability == cindex.AvailabilityKind.DEPRECATED
        known = self.found.setdefault(new.name, new)
        if clang_kind in ("FUNCTION_DECL", "FUNCTION_TEMPLATE"):
            signature = signature_of(cursor)
            if signature not in known.signatures:
                known.signatures.append(signature)
            known.identity += cursor.type.get_canonical().spelling
        elif clang_kind == "ENUM_CONSTANT_DECL":
            known.value = str(cursor.enum_value)
        elif new.kind == "type":
            canonical = cursor.type.get_canonical()
            known.identity = spell(canonical)
            known.tag = TAGS.get(clang_kind, known.tag)
            if kind_of(canonical) == "RECORD":
                known.fields = tuple(fields_of(canonical))

    def aliased(self, macro: Declaration, depth: int = 0) -> Declaration | None:
        """What `#define cuMemAlloc cuMemAlloc_v2`, or the same inside a wrapper, stands for."""
        match = re.fullmatch(r"(\w+)|__CUDA\w*_API_PT\w+ \( (\w+) \)", macro.value)
        target = match and (match[1] or match[2])
        if not target or depth > 4:
            return None
        if target in self.macros and target != macro.name:
            return self.aliased(self.macros[target], depth + 1)
        return self.found.get(target)

    def result(self) -> Declarations:
        result = dict(self.found)
        for name, macro in self.macros.items():
            target = self.aliased(macro)
            if target:
                result[name] = replace(
                    target, name=name, file=macro.file, through=macro.through, alias_of=target.name
                )
            else:
                result.setdefault(name, macro)
        return result


def scan(cache: Cache, kit: Kit, lines: Sequence[str], flags: Sequence[str]) -> tuple[Declarations, set[str]]:
    """What the kit's headers declare, and the names that the system's headers do."""

    def compute() -> tuple[Declarations, set[str]]:
        unit = parse(lines, flags, declarations_only=True)
        scanner = Scanner(kit, unit)
        scanner.visit(unit.cursor, "")
        return scanner.result(), scanner.system_names

    return cache.get(__file__, (kit, lines, flags), compute)
