// The device code of one translation unit, as the host's runtime sees it.
#pragma once

#include "machine/device.h"

#include <memory>
#include <optional>

namespace runner {

class Module;

class Image {
public:
  struct Variable {
    void *address;
    u64 size;
  };

  // Takes LLVM bitcode whose control flow AMD's back end has structured. Ends the program if it
  // cannot be read.
  Image(Device &device, std::string_view bitcode);
  ~Image();

  // These take mangled names. Kernels live as long as the image; a missing one is null.
  const Kernel *kernel(const std::string &name);
  std::optional<Variable> variable(const std::string &name);

private:
  std::unique_ptr<Module> module_;
  std::map<std::string, Kernel> kernels_;
};

} // namespace runner
