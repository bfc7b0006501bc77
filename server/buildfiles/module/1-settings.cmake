# Builds this CUDA project for AMD GPUs. hipls wrote this file, and the build does not need hipls.
#
# The project's CMake files go on using CUDA's variables, packages, libraries and flags. This file
# stands in for the CUDA toolkit, and once all targets are defined, it translates them for HIP.
#
#   -DCMAKE_HIP_ARCHITECTURES=gfx942   chooses the GPUs
#   -DROCM_PATH=/opt/rocm              chooses the ROCm, as does the environment variable
#
# hipls never changes this file again. To get a new one, delete it and port the project once more.

if(DEFINED HIPLS_GPU_LANGUAGE)
  return() # a folder above has included it
endif()

@CHOICE@
set(HIPLS_DEFAULT_GPUS @GPUS@)
set(HIPLS_DEFINITIONS @DEFINITIONS@)
# ROCm's Thrust and CUB need a recent standard.
set(HIPLS_LEAST_HIP_STANDARD @HIP_STANDARD@)
set(HIPLS_LEAST_CXX_STANDARD @CXX_STANDARD@)

