dot: dot.cu
	nvcc -O2 -arch=sm_80 -o $@ $< -lcublas
