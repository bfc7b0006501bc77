"""The runner behaves as a wavefront does."""

import pytest
from waves.cpu_runner import TrapError

pytestmark = pytest.mark.slow


def program(body, threads=64):
    return f"""#define HIP_ENABLE_WARP_SYNC_BUILTINS
#include <hip/hip_runtime.h>
#include <buffer.h>
__device__ int active() {{ return __popcll(__activemask()); }}
__global__ void kernel(int *out) {{
  int self = threadIdx.x;
  {body}
}}
int main() {{
  Buffer<int> out({threads});
  kernel<<<1, {threads}>>>(out);
  out.print();
}}
"""


def numbers(text):
    return [int(word) for word in text.split()]


@pytest.mark.parametrize("lanes", [32, 64])
def test_lanes_diverge_and_meet_again(runner, lanes):
    body = """int seen;
      if (self % 4) seen = active(); else seen = active();
      int last = 0;
      for (int turn = 0; turn <= self % 2; turn++) last = active();
      out[self] = seen * 10000 + last * 100 + active();"""
    expected = [
        (lanes * 3 // 4 if i % 4 else lanes // 4) * 10000 + (lanes // 2 if i % 2 else lanes) * 100 + lanes
        for i in range(64)
    ]
    assert numbers(runner.hip(program(body), lanes)) == expected


def test_lanes_load_before_any_stores_and_waves_wait_at_a_barrier(runner):
    body = """__shared__ int slots[128];
      if (self >= 64) for (int turn = 0; turn < 20; turn++) slots[self] = 0;
      slots[self] = self;
      slots[self] = slots[self ^ 1];
      __syncthreads();
      out[self] = slots[127 - self];"""
    assert numbers(runner.hip(program(body, 128), 64)) == [(127 - i) ^ 1 for i in range(128)]


def test_a_widened_mask_traps_only_at_64_lanes(runner):
    text = program("out[self] = __shfl_sync(0xffffffffull, self, 1);")
    assert numbers(runner.hip(text, 32)) == [1] * 32 + [33] * 32
    with pytest.raises(TrapError, match="all threads specified in the mask"):
        runner.hip(text, 64)


def test_a_spin_lock_hangs_and_the_advice_for_it_does_not(runner):
    with pytest.raises(TrapError, match="hangs"):
        runner.hip(program("while (atomicCAS(out, 0, 1)) {} atomicExch(out, 0);", 2), 32)
    advised = """for (bool done = false; __any(!done);)
      if (!done && atomicCAS(out, 0, 1) == 0) { out[1] = out[1] + 1; atomicExch(out, 0); done = true; }"""
    assert numbers(runner.hip(program(advised), 64))[:2] == [0, 64]
