// What a wavefront asks of the GPU around it: its place in the launch, barriers, clocks and traps.
#include "machine/dispatch.h"
#include "operations/operations.h"

namespace runner {

namespace {

template <int axis> void thread_id(Wave &wave, const Op &op) {
  const u16 *ids = wave.thread_ids[axis].data();
  wave.assign(op.out[0], [=](size_t lane) { return ids[lane]; });
}

// Each reading takes a microsecond, so that a kernel that waits on the clock is soon done.
void read_clock(Wave &wave, const Op &op) {
  wave.dispatch.has_progress = true;
  wave.fill(op.out[0], (wave.dispatch.device.clock += 1000) & low_bits(op.out_bits));
}

void ask_by_message(Wave &wave, const Op &op) {
  constexpr u64 get_real_time = 0x83;
  if (wave.uniform(op.in[0]) != get_real_time)
    wave.fail(Failure::lack, "needs a message of s_sendmsg_rtn that the runner lacks");
  read_clock(wave, op);
}

// The device library sleeps while it waits for the host.
void sleep(Wave &wave, const Op &) {
  wave.dispatch.has_progress |= wave.dispatch.device.hostcalls.serve();
}

void barrier(Wave &wave, const Op &) { wave.wait(Status::at_barrier); }

void grid_barrier(Wave &wave, const Op &op) {
  if (!wave.dispatch.launch.is_cooperative)
    wave.fail(Failure::trap, "waits for the whole grid, but its launch is not cooperative");
  wave.dispatch.grid_barrier_count = wave.uniform(op.in[0]) + 1;
  wave.wait(Status::at_grid_barrier);
}

void trap(Wave &wave, const Op &) { wave.fail(Failure::trap, "traps"); }

void unreachable(Wave &wave, const Op &) {
  wave.fail(Failure::trap, "reaches code that the compiler took to be unreachable");
}

} // namespace

void report_lack(Wave &wave, const Op &op) {
  wave.fail(Failure::lack,
            "needs " + *std::bit_cast<const std::string *>(op.detail) + ", which the runner lacks");
}

// An operation whose result is the same in every lane.
#define GIVES(...) +[](Wave &wave, const Op &op) { wave.fill(op.out[0], __VA_ARGS__); }

Operations system_operations() {
  return {
      {"llvm.amdgcn.workitem.id.x", thread_id<0>},
      {"llvm.amdgcn.workitem.id.y", thread_id<1>},
      {"llvm.amdgcn.workitem.id.z", thread_id<2>},
      {"llvm.amdgcn.workgroup.id.x", GIVES(wave.group.id[0])},
      {"llvm.amdgcn.workgroup.id.y", GIVES(wave.group.id[1])},
      {"llvm.amdgcn.workgroup.id.z", GIVES(wave.group.id[2])},
      {"llvm.amdgcn.wavefrontsize", GIVES(wave.lanes)},
      {"llvm.amdgcn.kernarg.segment.ptr", GIVES(wave.dispatch.arguments)},
      {"llvm.amdgcn.implicitarg.ptr", GIVES(wave.dispatch.implicit_arguments)},
      {"llvm.amdgcn.dispatch.ptr", GIVES(wave.dispatch.packet)},
      {"llvm.amdgcn.groupstaticsize", GIVES(wave.dispatch.kernel.shared_bytes)},
      {"llvm.amdgcn.lds.kernel.id", GIVES(wave.dispatch.kernel.shared_table_row)},
      {"exec", GIVES(wave.exec >> op.detail & low_bits(op.out_bits))},
      // The device library reads which compute unit it is on, and every block is on the first.
      {"llvm.amdgcn.s.getreg", GIVES(0)},

      {"llvm.readcyclecounter", read_clock},
      {"llvm.readsteadycounter", read_clock},
      {"llvm.amdgcn.s.memtime", read_clock},
      {"llvm.amdgcn.s.memrealtime", read_clock},
      {"llvm.amdgcn.s.sendmsg.rtn", ask_by_message},
      {"llvm.amdgcn.s.sleep", sleep},

      {"llvm.amdgcn.s.barrier", barrier},
      {"llvm.amdgcn.s.barrier.wait", barrier},
      {"llvm.amdgcn.ds.gws.barrier", grid_barrier},

      {"llvm.trap", trap},
      {"llvm.ubsantrap", trap},
      {"unreachable", unreachable},
      {"llvm.amdgcn.unreachable", unreachable},
  };
}

} // namespace runner
