NVCC = hipcc
# hipls-ignore: build-flag
NVCCFLAGS = --use_fast_math

sum.o: sum.hip
	$(NVCC) $(NVCCFLAGS) -Iinclude -c sum.hip
