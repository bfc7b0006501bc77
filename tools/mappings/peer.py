"""Compares what hipls writes with what hipify-perl does. Both are run as users run them."""

import functools
import json
import re
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.mappings.hipify import rewrites
from tools.mappings.libraries import matches

TARGET = ("--rocm-version", "7.2")
# The other rules write what suits the code around a name, which a bare list of names does not have.
TABLE_RULES = ("--only", "cuda-api,cuda-include,rocm-version,no-equivalent")
REASONS: dict[str, list[dict[str, str]]] = tomllib.loads(
    (Path(__file__).parent / "peer_reasons.toml").read_text()
)


@dataclass(frozen=True)
class Outcome:
    name: str
    theirs: str
    ours: str  # the name itself where hipls leaves it

    @property
    def verdict(self) -> str:
        return "same" if self.ours == self.theirs else "left" if self.ours == self.name else "other"

    @property
    def reason(self) -> str:
        entries = REASONS.get(self.verdict, [])
        return next((entry["reason"] for entry in entries if matches(self.name, entry["names"])), "")


def table_rows(hipls: Path, *flags: str) -> list[dict[str, Any]]:
    printed = subprocess.check_output([hipls, "lookup", "--all", "--format", "json", *flags], cwd="/")
    rows: list[dict[str, Any]] = json.loads(printed)["mappings"]
    return rows


@functools.cache
def peer_rewrites(peer: Path) -> dict[str, str]:
    """Every word of the script is put to it, so nothing depends on how it is written."""
    text = peer.read_text().replace("\\/", "/")
    words = set(re.findall(r"[A-Za-z_]\w*", text))
    headers = {
        f"#include <{header}>" for header in re.findall(r"[\w/]+\.(?:h|cuh)\b", text) if "hip" not in header
    }
    return {
        name.removeprefix("#include <").removesuffix(">"): answer.removeprefix("#include <").removesuffix(">")
        for name, answer in rewrites(peer, words | headers).items()
    }


def ported(hipls: Path, names: list[str], *flags: str) -> dict[str, str]:
    """What `hipls port --fixes all` makes of a use of each name or header; "" where it drops it."""
    uses = [
        f"#if PLACE_{number}\n#include <{name}>\n#endif"
        if "." in name
        else f"void place{number}() {{ use({name}); }}"
        for number, name in enumerate(names)
    ]
    command = [str(hipls), "port", "--fixes", "all", "--skip", "runtime-include", *flags, "-"]
    done = subprocess.run(
        command, input="\n".join(uses) + "\n", capture_output=True, text=True, check=True, cwd="/"
    )
    text = re.sub(r"(?m)^\s*// hipls-review:.*\n", "", done.stdout)
    found = re.findall(r"place(\d+)\(\) \{ use\((.*?)\); \}|PLACE_(\d+)\n(?:#include <(.*?)>)?", text)
    written = {int(place or header_place): name or header for place, name, header_place, header in found}
    return {name: written[number] for number, name in enumerate(names)}


def compare(hipls: Path, peer: Path, *flags: str) -> list[Outcome]:
    """cuDNN's names are set aside: hipify-perl writes those of hipDNN, which ROCm has dropped."""
    theirs = {name: answer for name, answer in peer_rewrites(peer).items() if "cudnn" not in name.lower()}
    headers = sorted(name for name in theirs if "." in name)
    ours = ported(hipls, sorted(theirs.keys() - headers), *TARGET, *flags) | ported(
        hipls, headers, *TARGET, *flags
    )
    return [Outcome(name, theirs[name], ours[name]) for name in sorted(theirs)]
