CUDA_HOME ?= /usr/local/cuda
NVCC = $(CUDA_HOME)/bin/nvcc

CXXFLAGS = -O2 -Wall -fPIC -I$(CUDA_HOME)/include
NVCCFLAGS = -O2 -std=c++17 -lineinfo --expt-relaxed-constexpr -Xcompiler -fPIC,-Wall \
            -gencode arch=compute_80,code=sm_80 \
            -gencode arch=compute_90,code=sm_90
LDLIBS = -L$(CUDA_HOME)/lib64 -lcudart -lcurand

pi: main.o count.o
	$(CXX) $(LDFLAGS) $^ $(LDLIBS) -o $@

%.o: src/%.cpp src/count.h
	$(CXX) $(CXXFLAGS) -c $< -o $@

%.o: src/%.cu src/count.h
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

.PHONY: clean
clean:
	$(RM) pi *.o
