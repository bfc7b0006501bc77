#include "machine/hostcall.h"

#include "machine/failure.h"

#include <bit>
#include <cstdio>
#include <cstring>
#include <utility>

namespace runner {

namespace {

constexpr u64 packet_count = 4096;
constexpr u32 printf_service = 2, memory_service = 3;
constexpr u32 awaits_host = 1;

struct Header {
  u64 next;
  Mask lanes;
  u32 service, control;
};

struct Payload {
  u64 slots[64][8];
};

template <class T> T *allocate(Memory &memory, u64 count) {
  return static_cast<T *>(memory.allocate(count * sizeof(T), Origin::internal));
}

std::string take_string(std::span<const u64> &words) {
  const auto *text = reinterpret_cast<const char *>(words.data());
  std::string result(text, strnlen(text, words.size_bytes()));
  words = words.subspan(std::min(words.size(), result.size() / 8 + 1));
  return result;
}

u64 take_word(std::span<const u64> &words) {
  if (words.empty()) return 0;
  const u64 word = words.front();
  words = words.subspan(1);
  return word;
}

template <class T> std::string formatted(const std::string &specifier, T value) {
  const int length = std::snprintf(nullptr, 0, specifier.c_str(), value);
  std::string text(std::max(length, 0), '\0');
  std::snprintf(text.data(), text.size() + 1, specifier.c_str(), value);
  return text;
}

} // namespace

// The stacks hold a packet's index, with a tag above it; 0 is the empty stack.
struct Hostcalls::Queue {
  Header *headers;
  Payload *payloads;
  void *doorbell;
  u64 free_stack, ready_stack, index_mask;
};

Hostcalls::Hostcalls(Memory &memory) : memory_(memory), queue_(allocate<Queue>(memory, 1)) {
  *queue_ = {.headers = allocate<Header>(memory, packet_count),
             .payloads = allocate<Payload>(memory, packet_count),
             .doorbell = allocate<u64>(memory, 8),
             .free_stack = packet_count - 1,
             .ready_stack = 0,
             .index_mask = packet_count - 1};
  for (u64 i = 1; i < packet_count; i++) queue_->headers[i].next = i - 1;
}

bool Hostcalls::serve() {
  const u64 first = std::exchange(queue_->ready_stack, 0);
  for (u64 packet = first; packet;) {
    Header &header = queue_->headers[packet & queue_->index_mask];
    Payload &payload = queue_->payloads[packet & queue_->index_mask];
    for (Mask rest = header.lanes; rest; rest &= rest - 1) {
      const std::span slots(payload.slots[std::countr_zero(rest)]);
      if (header.service == printf_service)
        print(slots);
      else if (header.service == memory_service)
        manage_memory(slots);
      else
        fail(Failure::lack, "the runner lacks the host service " + std::to_string(header.service));
    }
    header.control &= ~awaits_host;
    packet = header.next;
  }
  return first != 0;
}

// A message comes in parts of up to seven words, each led by flags, a length and the message's id.
void Hostcalls::print(std::span<u64, 8> slots) {
  constexpr u64 begins = 1, ends = 2;
  const u64 descriptor = slots[0];
  const u64 id = descriptor & begins ? next_message_++ : descriptor >> 8;
  std::vector<u64> &words = messages_[id];
  const auto part = slots.subspan(1, descriptor >> 5 & 7);
  words.insert(words.end(), part.begin(), part.end());
  slots[0] = id << 8 | (descriptor & 0xff & ~begins);
  if (!(descriptor & ends)) return;

  std::span<const u64> rest = words;
  std::FILE *stream = take_word(rest) & 1 ? stderr : stdout;
  const std::string text = format_message(rest);
  std::fwrite(text.data(), 1, text.size(), stream);
  slots[0] = text.size();
  messages_.erase(id);
}

// The device's malloc wants its slabs aligned to their size, which no mapping promises.
void Hostcalls::manage_memory(std::span<u64, 8> slots) {
  constexpr u64 slab = u64{2} << 20;
  if (const Allocation *allocation = memory_.find(slots[0])) {
    memory_.release(std::bit_cast<void *>(allocation->start));
    return;
  }
  const auto start = reinterpret_cast<u64>(memory_.allocate(slots[1] + slab, Origin::device));
  slots[0] = align_up(start, slab);
}

std::string format_message(std::span<const u64> words) {
  const std::string format = take_string(words);
  std::string text;
  for (size_t at = 0; at < format.size(); at++) {
    const size_t end =
        format[at] == '%' ? format.find_first_of("diouxXfFeEgGaAcspn%", at + 1) : std::string::npos;
    if (end == std::string::npos) {
      text += format[at];
      continue;
    }
    std::string specifier;
    for (const char each : format.substr(at, end - at + 1))
      specifier +=
          each == '*' ? std::to_string(static_cast<int>(take_word(words))) : std::string(1, each);
    at = end;
    if (format[end] == '%')
      text += '%';
    else if (format[end] == 's')
      text += formatted(specifier, take_string(words).c_str());
    else if (std::strchr("fFeEgGaA", format[end]))
      text += formatted(specifier, std::bit_cast<double>(take_word(words)));
    else if (const u64 word = take_word(words); format[end] != 'n')
      text += formatted(specifier, word);
  }
  return text;
}

} // namespace runner
