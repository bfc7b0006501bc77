// The host's side of the queue through which AMD's device library prints and gets memory.
#pragma once

#include "machine/memory.h"

#include <span>

namespace runner {

class Hostcalls {
public:
  explicit Hostcalls(Memory &memory);

  // What kernels find among their implicit arguments.
  void *queue() const { return queue_; }

  // Answers the packets that wait. Returns whether there were any.
  bool serve();

private:
  struct Queue;

  void print(std::span<u64, 8> slots);
  void manage_memory(std::span<u64, 8> slots);

  Memory &memory_;
  Queue *queue_;
  std::map<u64, std::vector<u64>> messages_; // those that have begun and not ended
  u64 next_message_ = 0;
};

// The text of a printf: a format, then its arguments, each padded to whole words.
std::string format_message(std::span<const u64> words);

} // namespace runner
