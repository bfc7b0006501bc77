"""Asks the compiler whether a call written for CUDA still fits once its names are ported."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tools.mappings.compiler import failing_probes
from tools.mappings.cuda_side import CudaName
from tools.mappings.rocm_side import Reading
from tools.mappings.scanner import Signature

MOST_ARGUMENTS = 40
MOST_SENTENCES = 4


@dataclass(frozen=True, order=True)
class Difference:
    code: str  # a word of the `mismatch` column
    sentence: str


def without_layout_suffix(text: str) -> str:
    """HIP versions a struct by a macro, as in hipDeviceProp_tR0600, which nobody writes."""
    return re.sub(r"R0\d00\b", "", text)


def declare(type_: str, name: str) -> str:
    if not name:
        return type_
    if match := re.fullmatch(r"(.*?\(\*)(\).*)|([^(]*?)(\[.*)", type_):
        type_, suffix = (part for part in match.groups() if part is not None)
        name += suffix
    return f"{type_}{'' if type_.endswith(('*', '&')) else ' '}{name}"


def show_signature(name: str, signature: Signature) -> str:
    parameters = [
        f"[{declare(each.type, each.name)}]" if each.is_optional else declare(each.type, each.name)
        for each in signature.parameters
    ]
    if signature.is_variadic and not any("..." in each for each in parameters):
        parameters.append("...")
    text = f"{declare(signature.result, name)}({', '.join(parameters)})"
    return without_layout_suffix(text)


def plain_first(signatures: list[Signature]) -> list[Signature]:
    return sorted(signatures, key=lambda signature: signature.is_template)


def in_function(body: str) -> str:
    return f"inline __attribute__((host, device)) void probe() {{ {body} }}"


def converts(given: str, wanted: str) -> str:
    return f"void take({wanted}); void probe() {{ take(some<{given}>()); }}"


def arguments(count: int) -> str:
    return "1 argument" if count == 1 else f"{count} arguments"


def newest_by_count(name: CudaName) -> dict[int, list[Signature]]:
    """For each number of arguments, the declarations of the last release that takes so many."""
    found: dict[int, list[Signature]] = {}
    for declaration in name.declarations.values():
        here = defaultdict(list)
        for signature in declaration.signatures:
            for count in signature.counts if not signature.is_variadic else ():
                here[count].append(signature)
        found |= here
    return found


class Comparison:
    """CUDA's functions against one ROCm."""

    def __init__(self, reading: Reading, port_name: Callable[[str], str]) -> None:
        self.reading, self.port_name = reading, port_name
        self.differences: dict[tuple[str, str], list[Difference]] = defaultdict(list)

    def port(self, type_: str) -> str:
        return re.sub(r"\w+", lambda word: self.port_name(word[0]), type_)

    def failing(self, probes: list[str]) -> set[str]:
        reading = self.reading
        return failing_probes(reading.cache, reading.kit, reading.plain, reading.switches, probes)

    def call_probe(self, twin: str, signature: Signature, count: int) -> str:
        given = ", ".join(f"some<{self.port(each.type)}>()" for each in signature.parameters[:count])
        keep = "" if signature.result == "void" else f"some<{self.port(signature.result)}>() = "
        return in_function(f"{keep}{twin}({given});")

    def compare(self, pairs: list[tuple[CudaName, str]]) -> None:
        suspects = []
        for name, twin in pairs:
            declared = self.reading.declarations.get(twin)
            if not declared or not declared.signatures:
                continue
            for count, signatures in sorted(newest_by_count(name).items()):
                fitting = [each for each in declared.signatures if count in each.counts]
                if not fitting:
                    self.differences[name.name, twin].append(
                        self.count_difference(count, declared.signatures)
                    )
                    continue
                is_alone = len(signatures) == 1 and len(fitting) == 1 and not fitting[0].is_template
                for signature in signatures:
                    if is_alone:
                        self.differences[name.name, twin] += order_difference(signature, fitting[0], count)
                    if not signature.is_template:
                        probe = self.call_probe(twin, signature, count)
                        suspects.append(
                            ((name.name, twin), probe, signature, fitting[0] if is_alone else None, count)
                        )
        failing = self.failing([suspect[1] for suspect in suspects])
        suspects = [suspect for suspect in suspects if suspect[1] in failing]
        details = self.failing(
            [
                probe
                for _, _, ours, theirs, count in suspects
                if theirs
                for probe in self.detail_probes(ours, theirs, count)
            ]
        )
        for key, _, ours, theirs, count in suspects:
            found = list(self.parameter_differences(ours, theirs, count, details)) if theirs else []
            self.differences[key] += found or [self.overload_difference(ours, count)]

    def count_difference(self, count: int, signatures: list[Signature]) -> Difference:
        counts = sorted(
            {each for signature in signatures for each in signature.counts if each < MOST_ARGUMENTS}
        )
        taken = arguments(counts[-1])
        if len(counts) > 1:
            taken = f"{counts[0]} {'or' if len(counts) == 2 else 'to'} {taken}"
        return Difference(f"count:{count}", f"It takes {taken}.")

    def overload_difference(self, signature: Signature, count: int) -> Difference:
        types = ", ".join(self.port(each.type) for each in signature.parameters[:count])
        return Difference("overload", f"It has no form that takes ({types}).")

    def detail_probes(self, ours: Signature, theirs: Signature, count: int) -> Iterator[str]:
        for given, wanted in zip(ours.parameters[:count], theirs.parameters, strict=False):
            yield converts(self.port(given.type), wanted.type)
            yield converts(without_const(self.port(given.type)), without_const(wanted.type))
        if ours.result != "void":
            yield converts(theirs.result, self.port(ours.result))

    def parameter_differences(
        self, ours: Signature, theirs: Signature, count: int, failing: set[str]
    ) -> Iterator[Difference]:
        pairs = zip(ours.parameters[:count], theirs.parameters, strict=False)
        for place, (given, wanted) in enumerate(pairs, 1):
            ported = self.port(given.type)
            if converts(ported, wanted.type) in failing:
                code = (
                    "type"
                    if converts(without_const(ported), without_const(wanted.type)) in failing
                    else "const"
                )
                sentence = f"Argument {place} is {without_layout_suffix(wanted.type)}, not {ported}."
                yield Difference(f"{code}:{place}/{count}", sentence)
        if ours.result != "void" and converts(theirs.result, self.port(ours.result)) in failing:
            yield Difference("result", f"It returns {theirs.result}, not {self.port(ours.result)}.")


def without_const(type_: str) -> str:
    return re.sub(r"\bconst\b", "", type_)


def order_difference(ours: Signature, theirs: Signature, count: int) -> list[Difference]:
    """Parameters of one type can trade places unseen by the compiler, but not by their names."""
    given, wanted = ([each.name.lower() for each in side.parameters[:count]] for side in (ours, theirs))
    if given == wanted or sorted(given) != sorted(wanted):
        return []
    order = ", ".join(each.name for each in theirs.parameters)
    return [Difference(f"order:{count}", f"Its arguments are in another order: {order}.")]


def merge(by_major: dict[int, list[Difference]]) -> tuple[str, str]:
    """The `mismatch` and `note` cells, from what differs in each major ROCm that has the twin."""
    codes, sentences = [], []
    for major, differences in by_major.items():
        for difference in differences:
            is_everywhere = all(
                difference.code in [each.code for each in other] for other in by_major.values()
            )
            if is_everywhere and major != max(by_major):
                continue
            codes.append(difference.code if is_everywhere else f"{difference.code}@{major}")
            text = difference.sentence
            sentences.append(text if is_everywhere else f"In ROCm {major}, {text[0].lower()}{text[1:]}")
    return " ".join(dict.fromkeys(codes)), " ".join(list(dict.fromkeys(sentences))[:MOST_SENTENCES])
