// The ways in which the runner ends a program.
#pragma once

#include <string>

namespace runner {

// The values are exit statuses. ROCm's runtime aborts after a trap or a memory fault.
enum class Failure : unsigned char { hang = 124, lack = 125, trap = 134 };

// Flushes the program's output, prints "run-hip: MESSAGE", and exits with no clean-up.
[[noreturn]] void fail(Failure failure, const std::string &message);

} // namespace runner
