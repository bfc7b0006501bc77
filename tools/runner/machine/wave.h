// A wavefront: lanes that share one program counter, and run the ops of one path at a time.
#pragma once

#include "machine/code.h"
#include "machine/failure.h"

#include <array>
#include <bit>

namespace runner {

struct Dispatch;
struct Workgroup;

// Lanes that go on at `block`, and end their path at `join`.
struct Path {
  u32 block, join;
  Mask lanes;
  bool operator==(const Path &) const = default;
};

// A call that has not returned.
struct Frame {
  Function *function;
  std::vector<Path> paths; // the last one runs; each other waits for those after it
  const Op *call;          // in the caller; null for the kernel
  Mask other_callers;      // the lanes that make the same call to another function, afterwards
  u32 stack_start;
  RegisterFile registers;
  bool operator==(const Frame &) const = default;
};

enum class Status : u8 { running, at_barrier, at_grid_barrier, ended };

// With memory, this decides all that a wavefront will do.
struct WaveState {
  Status status = Status::ended;
  const Op *next = nullptr;
  Mask exec = 0; // the active lanes; never empty while an op runs
  std::vector<Frame> frames;
  bool operator==(const WaveState &) const = default;
};

struct Wave : WaveState {
  Dispatch &dispatch;
  Workgroup &group;
  const unsigned lanes;
  std::array<std::array<u16, 64>, 3> thread_ids{};
  std::vector<u8> scratch; // `scratch_bytes` for each lane in turn
  u32 scratch_bytes = 0;

  // The wavefront of the group's threads from `first_thread` on.
  Wave(Dispatch &dispatch, Workgroup &group, u32 first_thread);

  void start();

  // Runs up to a barrier or the end, or until it is another wavefront's turn. Returns the steps.
  u64 run();

  u64 *operator[](Register number) const { return registers_ + size_t{number} * lanes; }

  // Calls `visit(lane)` for the active lanes, in order.
  template <class Visit> void each_lane(Visit visit) const {
    for (Mask rest = exec; rest; rest &= rest - 1) visit(std::countr_zero(rest));
  }

  // Sets the active lanes of a register to `compute(lane)`, which must not read that register.
  template <class Compute> void assign(Register number, Compute compute) const {
    u64 *__restrict out = (*this)[number];
    if (exec & (exec + 1)) return each_lane([&](unsigned lane) { out[lane] = compute(lane); });
    const size_t count = std::popcount(exec);
    for (size_t lane = 0; lane < count; lane++) out[lane] = compute(lane);
  }

  void fill(Register number, u64 value) const {
    assign(number, [=](unsigned) { return value; });
  }

  bool is_active(unsigned lane) const { return exec >> lane & 1; }

  // The value in the first active lane.
  u64 uniform(Register number) const { return (*this)[number][std::countr_zero(exec)]; }

  // The active lanes in which the register is not 0.
  Mask where(Register number) const;

  // Stops the wavefront until the scheduler lets it pass a barrier.
  void wait(Status barrier);

  // Ends the program with "the kernel NAME " and `what`, and says where this wavefront is.
  [[noreturn]] void fail(Failure failure, const std::string &what) const;

  // The handlers that steer. `call` takes the function and then the arguments.
  static void jump(Wave &wave, const Op &op);
  static void branch(Wave &wave, const Op &op);
  static void call(Wave &wave, const Op &op);
  static void leave(Wave &wave, const Op &op);

private:
  void push_frame(Function &function, const Op *call, Mask other_callers);
  void call_with(const Op &op, Mask callers);
  void grow_scratch(u32 bytes);
  void take(const Edge &edge, Mask takers);
  void resume();

  Mask present_ = 0;
  u64 *registers_ = nullptr; // of the last frame
  int loops_left_ = 0;       // in this turn
};

} // namespace runner
