// The work goes in rounds, in which each resident wavefront has a turn. Workgroups become resident
// one at a time, which suits the CPU's caches, and others join them only when they take long.
//
// A round depends on nothing but memory and the wavefronts' state. So if that state comes back with
// memory unchanged, the kernel hangs for certain; Brent's method finds such a cycle. A loop that
// counts its tries never repeats, and meets the step limit instead.
#include "machine/scheduler.h"

#include <algorithm>
#include <utility>

namespace runner {

namespace {

constexpr u64 first_snapshot_round = 4;
constexpr u64 rounds_before_company = 512;

class Scheduler {
public:
  explicit Scheduler(Dispatch &dispatch)
      : dispatch_(dispatch), launch_(dispatch.launch),
        shared_bytes_(dispatch.kernel.shared_bytes + launch_.dynamic_shared_bytes),
        capacity_(u64{Gpu::resident_units} *
                  Gpu::blocks_per_unit(volume(launch_.block), shared_bytes_)) {}

  void run() {
    while (!resident_.empty() || admit(1)) {
      if (run_round()) {
        steps_ = rounds_ = quiet_rounds_ = 0;
        retire();
      } else if (is_in_cycle()) {
        if (!admit(resident_.size())) report_hang("its wavefronts wait for what never happens");
      } else if (steps_ > dispatch_.device.step_limit) {
        report_hang("no wavefront has ended in " + std::to_string(dispatch_.device.step_limit) +
                    " steps (see --steps)");
      } else if (++rounds_ % rounds_before_company == 0) {
        admit(resident_.size());
      }
    }
  }

private:
  std::unique_ptr<Workgroup> make_group() {
    if (!spare_.empty()) {
      auto group = std::move(spare_.back());
      spare_.pop_back();
      return group;
    }
    auto group = std::make_unique<Workgroup>();
    for (u32 thread = 0; thread < volume(launch_.block); thread += dispatch_.device.gpu.lanes)
      group->waves.emplace_back(dispatch_, *group, thread);
    return group;
  }

  // Starts up to `count` workgroups. Returns whether any was left, and had room.
  bool admit(u64 count) {
    count = std::min({count, volume(launch_.grid) - started_, capacity_ - resident_.size()});
    for (u64 i = 0; i < count; i++) {
      Workgroup &group = *resident_.emplace_back(make_group());
      group.id = position_in(launch_.grid, started_++);
      group.shared.assign(align_up(shared_bytes_, 512), dirt); // the hardware's granule
      for (Wave &wave : group.waves) wave.start();
      quiet_rounds_ = 0;
    }
    return count > 0;
  }

  void retire() {
    for (auto &group : resident_)
      if (count(*group, Status::ended) == group->waves.size()) spare_.push_back(std::move(group));
    std::erase(resident_, nullptr);
  }

  static u64 count(const Workgroup &group, Status status) {
    return std::ranges::count(group.waves, status, &Wave::status);
  }

  static void release(Workgroup &group, Status barrier) {
    for (Wave &wave : group.waves)
      if (wave.status == barrier) wave.status = Status::running;
  }

  // Returns whether a wavefront ended.
  bool run_round() {
    bool has_ended = false;
    u64 at_grid_barrier = 0;
    for (const auto &group : resident_) {
      for (Wave &wave : group->waves) {
        if (wave.status != Status::running) continue;
        const u64 steps = wave.run();
        steps_ += steps;
        dispatch_.device.clock += steps;
        has_ended |= wave.status == Status::ended;
      }
      // A barrier counts wavefronts, at whichever barrier they are, and not those that have ended.
      if (count(*group, Status::at_barrier) + count(*group, Status::ended) == group->waves.size())
        release(*group, Status::at_barrier);
      at_grid_barrier += count(*group, Status::at_grid_barrier);
    }
    if (at_grid_barrier && at_grid_barrier >= dispatch_.grid_barrier_count)
      for (const auto &group : resident_) release(*group, Status::at_grid_barrier);
    return has_ended;
  }

  bool matches_snapshot() const {
    auto saved = snapshot_.begin();
    for (const auto &group : resident_)
      for (const WaveState &state : group->waves)
        if (state != *saved++) return false;
    return true;
  }

  // Call it after each round.
  bool is_in_cycle() {
    quiet_rounds_ = std::exchange(dispatch_.has_progress, false) ? 0 : quiet_rounds_ + 1;
    if (quiet_rounds_ > first_snapshot_round && matches_snapshot()) return true;
    if (quiet_rounds_ >= first_snapshot_round && std::has_single_bit(quiet_rounds_)) {
      snapshot_.clear();
      for (const auto &group : resident_)
        snapshot_.insert(snapshot_.end(), group->waves.begin(), group->waves.end());
    }
    return false;
  }

  // Blames a wavefront that loops, if there is one, and of those one whose other lanes wait.
  [[noreturn]] void report_hang(const std::string &reason) const {
    const auto blame = [](const Wave *wave) {
      if (wave->status == Status::ended) return 0;
      return wave->status != Status::running ? 1 : wave->frames.back().paths.size() == 1 ? 2 : 3;
    };
    std::vector<const Wave *> waves;
    for (const auto &group : resident_)
      for (const Wave &wave : group->waves) waves.push_back(&wave);
    std::ranges::max(waves, {}, blame)->fail(Failure::hang, "hangs: " + reason);
  }

  Dispatch &dispatch_;
  const Launch &launch_;
  const u64 shared_bytes_, capacity_;
  std::vector<std::unique_ptr<Workgroup>> resident_, spare_;
  u64 started_ = 0;
  u64 steps_ = 0, rounds_ = 0; // since a wavefront ended
  u64 quiet_rounds_ = 0;       // since any progress
  std::vector<WaveState> snapshot_;
};

} // namespace

void run_workgroups(Dispatch &dispatch) { Scheduler(dispatch).run(); }

} // namespace runner
