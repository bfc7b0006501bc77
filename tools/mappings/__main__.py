"""Writes mappings/*.tsv. scripts/refresh-mappings fetches what it reads, and runs it."""

import argparse
import sys
from pathlib import Path

from tools.mappings.compiler import Cache
from tools.mappings.cuda_side import CudaSide
from tools.mappings.derive import Derivation, mark_compiled
from tools.mappings.hipify import rewrites
from tools.mappings.implied import implied_list
from tools.mappings.kits import downloaded_kits, installed_cuda, installed_rocm
from tools.mappings.libraries import Library, matches, read_libraries
from tools.mappings.pairing import Pairing, is_builtin
from tools.mappings.rocm_side import Reading, RocmSide
from tools.mappings.rows import Row, read_rows, write_table
from tools.mappings.values import enumeration_lists, overload_list

TABLES = Path(__file__).resolve().parents[2] / "mappings"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="refresh-mappings", description=__doc__)
    parser.add_argument("--kits", type=Path, required=True, help="the downloaded headers")
    parser.add_argument("--sysroot", type=Path, required=True, help="the ROCm that the tests compile against")
    parser.add_argument("--cuda", type=Path, required=True, help="an installed CUDA toolkit")
    parser.add_argument("--rocm", type=Path, action="append", default=[], help="an installed ROCm")
    parser.add_argument("--afresh", action="store_true", help="take no dates from the present tables")
    return parser.parse_args()


def stale_entries(library: Library, rows: list[Row], rocm: RocmSide) -> list[str]:
    """What the curated file says in vain, which is most often a slip."""
    names = [row.cuda for row in rows]
    listed = [each.names for each in library.rows] + [
        each.names for each in library.families + library.successors
    ]
    listed += [name for each in library.announced for name in each.pairs]
    pairs = library.pairs | library.roc_pairs
    globs = " ".join(listed).split()
    unmatched = [glob for glob in globs if not any(matches(name, glob) for name in names)]
    unknown = [name for name in pairs if name not in names and not name.startswith(".")]
    undeclared = [
        twin
        for twins in pairs.values()
        for twin in twins.split()
        if not (rocm.newest(twin) or is_builtin(twin))
    ]
    fields = [twin for name, twin in library.pairs.items() if name.startswith(".")]
    return unmatched + unknown + [twin for twin in undeclared if twin not in fields]


def main() -> None:
    arguments = parse_arguments()
    kits: Path = arguments.kits.resolve()
    cache, libraries = Cache(kits / "cache"), read_libraries()
    cuda_kits = [*downloaded_kits(kits / "cuda"), installed_cuda(arguments.cuda)]
    cuda = CudaSide(cache, cuda_kits, libraries, kits / "published/docs/reference/tables")
    rocm = RocmSide(
        cache, downloaded_kits(kits / "rocm") + list(map(installed_rocm, arguments.rocm)), libraries
    )
    peer = arguments.sysroot / "bin/hipify-perl"
    pairing = Pairing(cuda, rocm, [rewrites(peer, cuda.names, "-experimental")])
    present = [] if arguments.afresh else [row for path in TABLES.glob("*.tsv") for row in read_rows(path)]
    derivation = Derivation(cuda, rocm, pairing, {(row.cuda.lstrip("|"), row.hip): row for row in present})

    tables = {library.key: derivation.table(library) for library in libraries}
    rows = {key: [row for choices in table for row in choices] for key, table in tables.items()}
    sysroot = Reading(cache, installed_rocm(arguments.sysroot), libraries)
    every_row = [row for each in rows.values() for row in each]
    mark_compiled(sysroot, every_row)
    enumerations, enumerators = enumeration_lists(cache, cuda_kits[-1], rocm, libraries, every_row)
    (TABLES / "lists/enumerations.tsv").write_text(enumerations)
    (TABLES / "lists/enumerators.tsv").write_text(enumerators)
    (TABLES / "lists/cuda_overloads.tsv").write_text(overload_list(cache, cuda_kits[-1], rocm, libraries))
    implied = implied_list(cache, cuda_kits[-1], rocm.readings[-1].kit)
    (TABLES / "lists/nvcc_functions.tsv").write_text(implied)
    for library in libraries:
        write_table(TABLES / f"{library.key}.tsv", library, tables[library.key])
        if stale := stale_entries(library, rows[library.key], rocm):
            print(
                f"curated/{library.key}.toml: warning: nothing is called {', '.join(stale)}", file=sys.stderr
            )


if __name__ == "__main__":
    main()
