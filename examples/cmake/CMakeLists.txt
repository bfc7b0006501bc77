cmake_minimum_required(VERSION 3.21)
project(heat LANGUAGES CXX CUDA)

find_package(CUDAToolkit REQUIRED)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_ARCHITECTURES 80 90)

# The kernel calls a device function of another file.
add_library(stencil STATIC src/stencil.cu src/conductivity.cu)
set_target_properties(stencil PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_options(stencil PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo --extended-lambda>)
target_link_libraries(stencil PUBLIC CUDA::cudart)

add_executable(heat src/main.cpp)
target_link_libraries(heat PRIVATE stencil CUDA::cublas)
