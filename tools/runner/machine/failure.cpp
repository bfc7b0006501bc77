#include "machine/failure.h"

#include <cstdio>
#include <cstdlib>

namespace runner {

void fail(Failure failure, const std::string &message) {
  std::fflush(nullptr);
  std::fprintf(stderr, "run-hip: %s\n", message.c_str());
  std::_Exit(static_cast<int>(failure));
}

} // namespace runner
