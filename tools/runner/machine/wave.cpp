// Divergence. AMD's back end has structured the code, so the hardware's masks do what a stack of
// paths does here: lanes that part at a branch meet again at its immediate post-dominator, and
// those that get there first do nothing until then.
#include "machine/wave.h"

#include "machine/dispatch.h"

#include <algorithm>

namespace runner {

namespace {

constexpr int loops_per_turn = 256;
constexpr u32 max_scratch_bytes = 128 << 10;

RegisterFile make_registers(Function &function, unsigned lanes) {
  if (!function.spare_files.empty()) {
    RegisterFile file = std::move(function.spare_files.back());
    function.spare_files.pop_back();
    return file;
  }
  RegisterFile file(size_t{function.register_count} * lanes / 8);
  for (const Constant &constant : function.constants)
    std::fill_n(reinterpret_cast<u64 *>(file.data()) + size_t{constant.in} * lanes, lanes,
                constant.value);
  return file;
}

} // namespace

Wave::Wave(Dispatch &dispatch, Workgroup &group, u32 first_thread)
    : dispatch(dispatch), group(group), lanes(dispatch.device.gpu.lanes) {
  const Extent &block = dispatch.launch.block;
  present_ = low_bits(std::min<u64>(lanes, volume(block) - first_thread));
  for (unsigned lane = 0; lane < lanes; lane++) {
    const Extent id = position_in(block, first_thread + lane);
    for (int axis = 0; axis < 3; axis++) thread_ids[axis][lane] = id[axis];
  }
}

void Wave::start() {
  status = Status::running;
  exec = present_;
  push_frame(*dispatch.kernel.function, nullptr, 0);
}

u64 Wave::run() {
  u64 steps = 0;
  for (loops_left_ = loops_per_turn; loops_left_ > 0; steps++) {
    const Op &op = *next++;
    op.run(*this, op);
  }
  return steps;
}

Mask Wave::where(Register number) const {
  const u64 *values = (*this)[number];
  Mask result = 0;
  for (u64 lane = 0; lane < lanes; lane++) result |= Mask{values[lane] != 0} << lane;
  return result & exec;
}

void Wave::wait(Status barrier) {
  status = barrier;
  loops_left_ = 0;
}

void Wave::fail(Failure failure, const std::string &what) const {
  // Between turns, a wavefront is at the start of a block and has run none of it.
  const Frame &frame = frames.back();
  const Op *first = frame.function->blocks[frame.paths.back().block].ops.data();
  const Op &op = next == first ? *first : next[-1];
  std::string message = "the kernel " + dispatch.kernel.name + " " + what + "\n  in block (";
  for (int axis = 0; axis < 3; axis++)
    message += std::to_string(group.id[axis]) + (axis < 2 ? ", " : ")");
  message += ", wavefront " + std::to_string(this - group.waves.data()) + ", with " +
             std::to_string(std::popcount(exec)) + " of " + std::to_string(lanes) + " lanes active";
  runner::fail(failure, op.place ? message + ", at " + *op.place : message);
}

void Wave::grow_scratch(u32 bytes) {
  if (bytes > max_scratch_bytes) fail(Failure::trap, "overflows its stack");
  std::vector<u8> grown(size_t{bytes} * lanes, dirt);
  for (size_t lane = 0; lane < lanes; lane++)
    std::copy_n(scratch.data() + lane * scratch_bytes, scratch_bytes, &grown[lane * bytes]);
  scratch = std::move(grown);
  scratch_bytes = bytes;
}

void Wave::push_frame(Function &function, const Op *call, Mask other_callers) {
  if (function.blocks.empty()) function.translate(function);
  // A call takes some stack even with no variables, so endless recursion overflows it.
  const u32 stack_start =
      call ? align_up(frames.back().stack_start + frames.back().function->stack_bytes + 1, 16) : 0;
  frames.push_back({&function,
                    {{0, no_block, exec}},
                    call,
                    other_callers,
                    stack_start,
                    make_registers(function, lanes)});
  registers_ = reinterpret_cast<u64 *>(frames.back().registers.data());
  next = function.blocks.front().ops.data();
  const u32 needed = stack_start + function.stack_bytes;
  if (needed > scratch_bytes) grow_scratch(call ? std::bit_ceil(needed) : needed);
}

// Lanes that call different functions take turns.
void Wave::call_with(const Op &op, Mask callers) {
  exec = callers;
  const u64 target = uniform(op.in[0]);
  if (!dispatch.device.functions.contains(target))
    fail(Failure::trap, "calls through a pointer that is no device function");
  Mask others = 0;
  each_lane([&](unsigned lane) { others |= Mask{(*this)[op.in[0]][lane] != target} << lane; });
  exec &= ~others;

  const u64 *caller = registers_;
  Function &function = *std::bit_cast<Function *>(target);
  push_frame(function, &op, others);
  for (size_t i = 0; i < function.parameters.size() && i + 1 < op.in.size(); i++) {
    const u64 *argument = caller + size_t{op.in[i + 1]} * lanes;
    assign(function.parameters[i], [=](size_t lane) { return argument[lane]; });
  }
}

void Wave::take(const Edge &edge, Mask takers) {
  exec = takers;
  for (const Move &move : edge.moves) {
    const u64 *from = (*this)[move.from];
    assign(move.to, [=](size_t lane) { return from[lane]; });
  }
  // Blocks are in reverse post-order, so only a loop goes back.
  if (edge.block <= frames.back().paths.back().block) loops_left_--;
}

// Goes on with the last path that has somewhere to go, or else returns from the function.
void Wave::resume() {
  Frame &frame = frames.back();
  for (; !frame.paths.empty(); frame.paths.pop_back()) {
    const Path &path = frame.paths.back();
    if (!path.lanes || path.block == path.join) continue;
    exec = path.lanes;
    next = frame.function->blocks[path.block].ops.data();
    return;
  }

  const Op *call = frame.call;
  const Mask other_callers = frame.other_callers;
  frame.function->spare_files.push_back(std::move(frame.registers));
  frames.pop_back();
  if (!call) return wait(Status::ended);
  registers_ = reinterpret_cast<u64 *>(frames.back().registers.data());
  exec = frames.back().paths.back().lanes;
  next = call + 1;
  if (other_callers) call_with(*call, other_callers);
}

void Wave::jump(Wave &wave, const Op &) {
  Frame &frame = wave.frames.back();
  Path &path = frame.paths.back();
  const Edge &edge = frame.function->blocks[path.block].edges.front();
  wave.take(edge, wave.exec);
  path.block = edge.block;
  wave.resume();
}

void Wave::branch(Wave &wave, const Op &op) {
  Frame &frame = wave.frames.back();
  const Block &block = frame.function->blocks[frame.paths.back().block];
  const Mask yes = wave.where(op.in[0]), no = wave.exec & ~yes;
  if (yes) wave.take(block.edges[0], yes);
  if (no) wave.take(block.edges[1], no);

  if (!yes || !no) {
    frame.paths.back().block = block.edges[yes ? 0 : 1].block;
  } else {
    if (frame.paths.back().join == block.join || block.join == no_block)
      frame.paths.pop_back();
    else
      frame.paths.back().block = block.join;
    if (block.edges[1].block != block.join)
      frame.paths.push_back({block.edges[1].block, block.join, no});
    frame.paths.push_back({block.edges[0].block, block.join, yes});
  }
  wave.resume();
}

void Wave::call(Wave &wave, const Op &op) { wave.call_with(op, wave.exec); }

void Wave::leave(Wave &wave, const Op &op) {
  Frame &frame = wave.frames.back();
  for (size_t i = 0; frame.call && i < op.in.size() && i < frame.call->out.size(); i++) {
    auto *caller = reinterpret_cast<u64 *>(wave.frames.end()[-2].registers.data());
    u64 *result = caller + size_t{frame.call->out[i]} * wave.lanes;
    wave.each_lane([&](unsigned lane) { result[lane] = wave[op.in[i]][lane]; });
  }
  for (Path &path : frame.paths) path.lanes &= ~wave.exec;
  wave.resume();
}

} // namespace runner
