// A header for any compiler, which counts on nvcc for min and max.
#pragma once
#include <stddef.h>
#define AT_LEAST(value, least) ::max(value, least)
inline size_t nextChunk(size_t left, size_t room) { return min(left, room); }
template <class A, class B> auto smaller(A a, B b) { return min(a, b); }
