"""Lists, a line each, the names that docs/cli.md promises to keep."""

import json
import re

from support.cli import run_hipls, write_tree
from support.lsp_client import Editor
from support.paths import ROOT

# It fills every list and every optional field of the JSON forms.
SAMPLE = {
    ".git/HEAD": "",
    "a.cu": """#include <cuda_runtime.h>
__global__ void k() { asm("wgmma.fence.sync.aligned;"); }
void f(void *p, int *version) { cudaFree(p); cudaDriverGetVersion(version); myOldCall(); }
""",
    "binary.cu": bytes(range(256)) * 9,
    "names.tsv": "cuda\thip\tfirst_seen\tabsent_from\nmyOldCall\tmyNewCall\t6.0\t7.0\n",
    ".hipls.json": '{"mappings": "names.tsv", "rocmVersion": "6.4"}',
    "third_party/cub/cub.cuh": "",
    "third_party/other/b.cu": "void g() { cudaFree(0); }\n",
}


def output_of(*arguments, **options):
    done = run_hipls(*arguments, status=(0, 1, 2), **options)
    return (done.stdout or done.stderr).decode()


def command_line():
    for command in re.findall(r"^  ([a-z]+) ", output_of("--help"), re.M):
        for flag, value in re.findall(r"^  (--?[\w-]+)[ =]?(\S*)", output_of(command, "--help"), re.M):
            yield f"flag {command} {flag}"
            yield from (f"flag {command} {flag} {choice}" for choice in value.split("|") if "|" in value)
    yield from (f"rule {line.split()[0]}" for line in output_of("explain").splitlines())


def settings():
    for key, entry in json.loads((ROOT / "docs/hipls.schema.json").read_text())["properties"].items():
        kinds = entry.get("enum") or entry["type"]
        yield from (f"setting {key} {kind}" for kind in ([kinds] if isinstance(kinds, str) else kinds))


def fields(path, value):
    """Each path into a JSON value, with its type."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from fields(f"{path}.{key}", member)
    elif isinstance(value, list):
        for item in value:
            yield from fields(f"{path}[]", item)
    elif value is not None:
        yield f"json {path} {type(value).__name__}"


def outputs(folder):
    write_tree(folder, SAMPLE)
    for command, form, operand in (
        ("check", "json", "."),
        ("check", "sarif", "."),
        ("report", "json", "."),
        ("lookup", "json", "--all"),
    ):
        text = output_of(command, "--format", form, operand, cwd=folder)
        yield from fields(form if form == "sarif" else command, json.loads(text))
    columns = output_of("report", "--format", "csv", cwd=folder).splitlines()[0].split(",")
    yield from (f"csv {place} {column}" for place, column in enumerate(columns, 1))


def editors(folder):
    with Editor(folder) as editor:
        yield from (f"lsp {name}" for name in editor.offered["executeCommandProvider"]["commands"])
    methods = re.findall(r'"(hipls/\w+)"', (ROOT / "server/lsp/session/dispatch.c").read_text())
    yield from (f"lsp {method}" for method in methods)
    extension = json.loads((ROOT / "editors/vscode/package.json").read_text())["contributes"]
    yield from (f"vscode {each['command']}" for each in extension["commands"])
    option = r"\((?:defcustom|define-minor-mode) (hipls-[\w-]+)"
    command = r"\(defun (hipls-\w[\w-]*) (?:(?!\n\n).)*\(interactive"
    for path in (ROOT / "editors/emacs").glob("*.el"):
        names = re.findall(f"{option}|{command}", path.read_text(), re.S)
        yield from (f"emacs {''.join(name)}" for name in names)


PIECES = ROOT / "server/support"


def names_in(piece):
    return set(re.findall(r"(?i)\bhipls_\w+", re.sub(r"//.*", "", piece.read_text())))


def support_pieces():
    """A project keeps its old copy of a piece, so a later port must want no more of it than it had."""
    for path in PIECES.glob("*/*.hip"):
        yield " ".join(["support", path.stem, *sorted(names_in(path))])


def only_borrows_more(line):
    """Whether the line is a piece's, whose only new names are those of further pieces that it includes."""
    kind, name, *released = line.split()
    for piece in PIECES.glob(f"*/{name}.hip") if kind == "support" else []:
        included = re.findall(r'^#include "(.*\.hip)"', piece.read_text(), re.MULTILINE)
        borrowed = {name for other in included for name in names_in(PIECES / other)}
        return set(released) <= names_in(piece) <= {*released, *borrowed}
    return False


def interface(scratch):
    return {*command_line(), *settings(), *outputs(scratch), *editors(scratch), *support_pieces()}
