ifeq ($(USE_HIP),1)
NVCC = hipcc
else
NVCC = nvcc
endif
# hipls-ignore: build-flag
NVCCFLAGS = --use_fast_math

sum.o: sum.cu
	$(NVCC) $(NVCCFLAGS) -Iinclude -c sum.cu
