"""What a rename does not keep: the numbers of enumerators, and the overloads of arithmetic functions."""

from collections.abc import Iterator
from typing import Any

from tools.mappings.compiler import Cache, cuda_flags, include_lines, parse
from tools.mappings.cuda_side import units_of
from tools.mappings.kits import Kit
from tools.mappings.libraries import Library
from tools.mappings.rocm_side import RocmSide
from tools.mappings.rows import Row
from tools.mappings.scanner import Declaration, Signature, kind_of, scan

ENUMERATIONS_HEADING = """\
# Written by scripts/refresh-mappings. The enumerations in which some enumerator has another number
# in HIP. `cuda` and `hip` have all names of the type. Its `count` enumerators begin at row `first`
# of enumerators.tsv, from 0.
cuda:str\thip:str\tfirst:number\tcount:number
"""
ENUMERATORS_HEADING = """\
# Written by scripts/refresh-mappings. The enumerators of the types in enumerations.tsv that HIP has,
# with their numbers. `hip_number` is empty if ROCm's releases disagree on it.
cuda:str\tcuda_number:str\thip:str\thip_number:str
"""
OVERLOADS_HEADING = """\
# Written by scripts/refresh-mappings. The arithmetic functions of CUDA's device library whose
# overloads differ in some ROCm, with CUDA's. In a form, the letter of the result comes first, and
# then that of each parameter; see server/compiler/meaning/arithmetic.h.
name:str\tforms:str
"""
LETTERS = {
    "bool": "b",
    "char": "c",
    "signed char": "c",
    "unsigned char": "C",
    "short": "s",
    "unsigned short": "S",
    "int": "i",
    "unsigned int": "I",
    "long": "l",
    "long long": "l",
    "unsigned long": "L",
    "unsigned long long": "L",
    "float": "f",
    "double": "d",
}
TYPEDEFS = {"int32_t": "i", "uint32_t": "I", "int64_t": "l", "uint64_t": "L", "size_t": "L"}

# The names of a type, and its enumerators with their numbers.
Enumeration = tuple[list[str], dict[str, int]]


def declarations_in(parent: Any) -> Iterator[Any]:
    for cursor in parent.get_children():
        if kind_of(cursor) in ("LINKAGE_SPEC", "UNEXPOSED_DECL"):
            yield from declarations_in(cursor)
        else:
            yield cursor


def enumerations_of(cache: Cache, kit: Kit, headers: list[str]) -> list[Enumeration]:
    lines, flags = include_lines(kit, headers), cuda_flags(kit, for_device=False)

    def compute() -> list[Enumeration]:
        found: dict[str, Enumeration] = {}
        for cursor in declarations_in(parse(lines, flags, declarations_only=True).cursor):
            if kind_of(cursor) not in ("ENUM_DECL", "TYPEDEF_DECL"):
                continue
            enum = cursor.type.get_canonical().get_declaration()
            if kind_of(enum) == "ENUM_DECL":
                members = (each for each in enum.get_children() if kind_of(each) == "ENUM_CONSTANT_DECL")
                numbers = {each.spelling: each.enum_value for each in members}
                found.setdefault(enum.get_usr(), ([], numbers))[0].append(cursor.spelling)
        return list(found.values())

    return cache.get(__file__, (kit, lines, flags), compute)


def hip_number(rocm: RocmSide, name: str) -> str | None:
    """None if it is no enumerator in HIP; empty if the releases disagree."""
    found = [each for reading in rocm.compared if (each := reading.declarations.get(name))]
    numbers = {each.value for each in found if each.kind == "enumerator"}
    return None if not numbers else numbers.pop() if len(numbers) == 1 else ""


def enumeration_lists(
    cache: Cache, cuda: Kit, rocm: RocmSide, libraries: list[Library], rows: list[Row]
) -> tuple[str, str]:
    """The texts of enumerations.tsv and enumerators.tsv."""
    twins = {row.cuda: row.hip for row in reversed(rows) if row.hip and row.fit != "other-api"}
    types: list[str] = []
    members: list[str] = []
    for names, numbers in enumerations_of(cache, cuda, units_of(cuda, libraries)[0][0]):
        known = [name for name in dict.fromkeys(names) if name in twins]
        pairs = [
            (name, str(number), twins[name], theirs)
            for name, number in numbers.items()
            if name in twins and (theirs := hip_number(rocm, twins[name])) is not None
        ]
        if known and any(ours != theirs for _, ours, _, theirs in pairs):
            hip_names = " ".join(dict.fromkeys(twins[name] for name in known))
            types.append(f"{' '.join(known)}\t{hip_names}\t{len(members)}\t{len(pairs)}\n")
            members += ["\t".join(pair).rstrip("\t") + "\n" for pair in pairs]
    return ENUMERATIONS_HEADING + "".join(types), ENUMERATORS_HEADING + "".join(members)


def form_of(signature: Signature) -> str:
    """Empty unless all its types are arithmetic."""
    spelled = [signature.result, *(parameter.type for parameter in signature.parameters)]
    letters = [(LETTERS | TYPEDEFS).get(each.removeprefix("const ")) for each in spelled]
    return "".join(each or "" for each in letters) if all(letters) and len(letters) > 1 else ""


def forms_of(declaration: Declaration) -> set[str]:
    return {form for signature in declaration.signatures if (form := form_of(signature))}


def overload_list(cache: Cache, cuda: Kit, rocm: RocmSide, libraries: list[Library]) -> str:
    headers, for_device = units_of(cuda, libraries)[2]
    declarations = scan(cache, cuda, include_lines(cuda, headers), cuda_flags(cuda, for_device))[0]
    rows = []
    for name, declaration in sorted(declarations.items()):
        forms = forms_of(declaration)
        twins = [each for reading in rocm.compared if (each := reading.declarations.get(name))]
        if forms and "::" not in name and any(forms_of(twin) != forms for twin in twins):
            rows.append(f"{name}\t{' '.join(sorted(forms))}\n")
    return OVERLOADS_HEADING + "".join(rows)
