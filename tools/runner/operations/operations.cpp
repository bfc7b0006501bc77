#include "operations/operations.h"

namespace runner {

const Operation *find_operation(std::string_view name) {
  // It is never freed, as a destructor of the program's may still launch a kernel.
  static const Operations *const all = [] {
    auto *merged = new Operations;
    for (const auto part : {integer_operations, float_operations, lane_operations,
                            matrix_operations, memory_operations, system_operations})
      merged->merge(part());
    return merged;
  }();
  const auto found = all->find(name);
  return found == all->end() ? nullptr : &found->second;
}

} // namespace runner
