/*
 * The CUDA release and compute capability that a ported build sees. They equal HIPLS_CUDA_VERSION
 * and HIPLS_CUDA_ARCH, which the sources see.
 */
#pragma once

#define PRETENDED_MAJOR "12"
#define PRETENDED_MINOR "6"
#define PRETENDED_RELEASE PRETENDED_MAJOR "." PRETENDED_MINOR
#define PRETENDED_ARCHITECTURE "80"
#define PRETENDED_CAPABILITY "8.0"

/* The generated file that stands in for the toolkit in a CMake build. */
#define CMAKE_MODULE_FILE "hipls.cmake"
