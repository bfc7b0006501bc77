"""Kernels diverge, wait and fail as they do on an AMD GPU."""

from pathlib import Path

import pytest
from runner.run_hip import HANG, LACK, TRAP, build

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("runner-wavefronts")]
SOURCE = Path(__file__).parent / "programs/wavefronts.hip"


@pytest.fixture(scope="module", params=[(32, "7.2"), (64, "7.2"), (64, "6.4")], ids=str)
def target(request):
    return request.param


@pytest.fixture
def lanes(target):
    return target[0]


@pytest.fixture(scope="module")
def run(target, tmp_path_factory):
    flags = ["--rocm", target[1], "--steps", 5_000_000, "-gline-tables-only"]
    return build(target[0], tmp_path_factory.mktemp("wavefronts") / "program", *flags, SOURCE)


def numbers(done):
    assert done.returncode == 0, done.stderr
    return [int(word) for word in done.stdout.split()]


def test_lanes_diverge_and_meet_again(run, lanes):
    branch = [(lanes * 3 // 4 if i % 4 else 0) + (100 * lanes * 7 // 8 if i % 8 else 0) for i in range(64)]
    loop = [lanes // 2 if i % 2 else lanes for i in range(64)]
    assert numbers(run("divergence")) == branch + [lanes] * 64 + loop


def test_lanes_meet_after_a_loop_with_two_entries(run, lanes):
    assert numbers(run("irreducible")) == [11 * (i % 5 + 1) - i % 2 + 1000 * lanes for i in range(64)]


def test_lanes_recurse_and_call_different_functions(run, lanes):
    fibonacci = {0: 0, 2: 1, 4: 3, 6: 8, 8: 21, 10: 55}
    assert numbers(run("calls")) == [fibonacci.get(i % 12, lanes // 2) + 1000 * lanes for i in range(64)]


def test_lanes_load_before_any_stores_and_wavefronts_wait_at_a_barrier(run):
    assert numbers(run("barrier")) == [(127 - i) ^ 1 for i in range(128)]


def test_a_mask_of_32_bits_traps_only_at_64_lanes(run, lanes):
    done = run("narrow_mask")
    if lanes == 32:
        assert numbers(done) == [1] * 32 + [33] * 32
    else:
        assert done.returncode == TRAP and "shuffle_with_32_bits" in done.stderr


def test_waiting_that_ends_is_no_hang(run):
    assert numbers(run("voting_lock")) == [256]
    assert numbers(run("blocks_meet")) == [100]
    state = 1
    for _ in range(100000):
        state = (state * 1664525 + 1013904223) % 2**32
    assert numbers(run("long_loop")) == [state >> 8]


@pytest.mark.parametrize(
    ("case", "status", "message"),
    [
        ("spin_lock", HANG, "spin(int*) hangs: its wavefronts wait for what never happens"),
        ("optimised_lock", HANG, "spin_with_flag(int*, int volatile*) hangs: its wavefronts wait"),
        ("too_many_blocks_meet", HANG, "meet(int*) hangs: its wavefronts wait"),
        ("counting_spin", HANG, "count_tries(int volatile*, int*) hangs: no wavefront has ended in 5000000"),
        ("trap", TRAP, "give_up() traps"),
        ("assertion", TRAP, "Device-side assertion `value == 3' failed"),
        ("host_pointer", TRAP, "store_at(int*) has a memory fault"),
        ("overrun", TRAP, "store_at(int*) has a memory fault"),
        ("freed", TRAP, "store_at(int*) has a memory fault"),
        ("deep_recursion", TRAP, "recurse(int*, int) overflows its stack"),
        ("assembly", LACK, 'assemble(int*, bool) needs the assembly "v_mov_b32 $0, 7"'),
        ("intrinsic", LACK, "read_counter(long long*) needs the intrinsic llvm.amdgcn.s.getpc"),
        ("graph", LACK, "the program calls hipGraphCreate, which the runner lacks"),
    ],
    ids=lambda value: value if str(value).isidentifier() else "",
)
def test_a_failure_is_named(run, case, status, message):
    done = run(case)
    assert message in done.stderr
    assert done.returncode == status


def test_a_trap_keeps_the_output_and_gives_the_line(run):
    line = SOURCE.read_text().partition("void store_at")[0].count("\n") + 1
    assert run("trap").stdout == "before"
    assert f"wavefronts.hip:{line}\n" in run("overrun").stderr


def test_what_is_lacking_matters_only_when_it_is_reached(run):
    assert run("assembly_not_reached").returncode == 0
