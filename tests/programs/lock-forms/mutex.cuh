#pragma once
#define DEVICE __device__ __forceinline__
#define ME (threadIdx.x & 31)
#define GRAB(word) while (atomicExch(word, 1)) {}
#define DROP(word) (__threadfence(), atomicExch(word, 0))
enum { OPEN, SHUT };

struct Mutex {
  int word;
  DEVICE bool attempt() { return atomicCAS(&word, OPEN, SHUT) == OPEN; }
  DEVICE void take() { while (!attempt()); }
  DEVICE void give() { __threadfence(); atomicExch(&word, OPEN); }
};

struct Holder {
  Mutex &held;
  DEVICE Holder(Mutex &mutex) : held(mutex) { mutex.take(); }
  DEVICE ~Holder() { held.give(); }
};

template <class T> DEVICE bool try_to_add(int *lock, volatile T *sum, T amount) {
  if (atomicCAS(lock, 0, 1) != 0) return false;
  *sum = *sum + amount;
  __threadfence();
  atomicExch(lock, 0);
  return true;
}
