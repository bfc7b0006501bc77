#pragma once
#include <cuda_runtime.h>
#include <stdio.h>
int threadsFor(int warps);
