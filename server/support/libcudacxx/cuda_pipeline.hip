#include "libcudacxx/cuda_barrier.hip"
// cuda::pipeline. Copies are done at once, so one thread's pipeline has nothing to wait for.
// A shared one has two barriers for each stage: one for when it is full, and one for when it is free again.
#if defined(HIPLS_OWN_STD)
namespace hipls_types {
enum class pipeline_role { producer, consumer };
template <int Scope> struct pipeline_stage {
  barrier<Scope> produced, consumed;
};
template <int Scope, uint8_t Stages> struct pipeline_shared_state {
  pipeline_stage<Scope> stages[Stages];
  atomic<unsigned, thread_scope(Scope)> users;
};

template <int Scope> struct pipeline {
  template <class Group, uint8_t Stages>
  HIPLS_BOTH pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state, size_t producers,
                      size_t consumers)
      : stages_(state->stages), users_(&state->users), count_(Stages) {
    if (group.thread_rank() == 0) {
      for (pipeline_stage<Scope> &stage : state->stages)
        init(&stage.produced, producers), init(&stage.consumed, consumers);
      users_->store(group.size(), std::memory_order_relaxed);
    }
    group.sync();
  }
  HIPLS_BOTH pipeline(pipeline &&other)
      : stages_(other.stages_), users_(other.users_), count_(other.count_), head_(other.head_), tail_(other.tail_) {
    other.users_ = nullptr;
  }
  HIPLS_BOTH ~pipeline() { quit(); }
  HIPLS_BOTH bool quit() {
    const bool is_last = users_ && users_->fetch_sub(1) == 1;
    users_ = nullptr;
    return is_last;
  }
  HIPLS_BOTH void producer_acquire() { stages_[head_ % count_].consumed.wait_parity(head_ < count_); }
  HIPLS_BOTH void producer_commit() { stages_[head_ % count_].produced.arrive(), head_ = (head_ + 1) % (2 * count_); }
  HIPLS_BOTH void consumer_wait() { stages_[tail_ % count_].produced.wait_parity(tail_ >= count_); }
  HIPLS_BOTH void consumer_release() { stages_[tail_ % count_].consumed.arrive(), tail_ = (tail_ + 1) % (2 * count_); }

private:
  pipeline_stage<Scope> *stages_;
  atomic<unsigned, thread_scope(Scope)> *users_;
  unsigned count_, head_ = 0, tail_ = 0; // these two count through the stages twice, which gives the parity
};

template <> struct pipeline<thread_scope_thread> {
  HIPLS_BOTH bool quit() { return true; }
  HIPLS_BOTH void producer_acquire() {}
  HIPLS_BOTH void producer_commit() {}
  HIPLS_BOTH void consumer_wait() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
  HIPLS_BOTH void consumer_release() {}
};
} // namespace hipls_types

namespace hipls_cuda {
using hipls_types::pipeline;
using hipls_types::pipeline_role;
using hipls_types::pipeline_shared_state;
HIPLS_BOTH pipeline<thread_scope_thread> make_pipeline() { return {}; }
template <class Group, int Scope, uint8_t Stages>
HIPLS_BOTH pipeline<Scope> make_pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state) {
  return {group, state, group.size(), group.size()};
}
template <class Group, int Scope, uint8_t Stages>
HIPLS_BOTH pipeline<Scope> make_pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state,
                                         size_t producers) {
  return {group, state, producers, group.size() - producers};
}
template <class Group, int Scope, uint8_t Stages>
HIPLS_BOTH pipeline<Scope> make_pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state,
                                         pipeline_role role) {
  if (group.thread_rank() == 0) state->users.store(0, memory_order_relaxed);
  group.sync();
  state->users.fetch_add(role == pipeline_role::producer, memory_order_relaxed);
  group.sync();
  const size_t producers = state->users.load(memory_order_relaxed);
  group.sync();
  return hipls_cuda::make_pipeline(group, state, producers);
}
template <uint8_t Prior> HIPLS_BOTH void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &pipe) {
  pipe.consumer_wait();
}
template <int Scope> HIPLS_BOTH void pipeline_producer_commit(pipeline<thread_scope_thread> &, barrier<Scope> &) {}
} // namespace hipls_cuda
#elif defined(HIPLS_NVIDIA_STD)
#include <cuda/pipeline>
#endif
