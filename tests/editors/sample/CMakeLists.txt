cmake_minimum_required(VERSION 3.21)
project(sample LANGUAGES CXX CUDA)

add_executable(sample src/reduce.cu src/scale.cu src/device.cpp)
