"""Inputs that grow with one number, in each way that could make a cost quadratic."""

INCLUDE = "#include <cuda_runtime.h>\n"
KERNEL = "__global__ void k(int *p, float *f) {\nint v = p[threadIdx.x];\n@\n}\n"
HOST = "void run(int *p, cudaStream_t s) {\n@\n}\n"
FUNCTION = """__global__ void k@(float *p) {
  int lane = threadIdx.x % 32;
  p[lane] += __shfl_down_sync(0xffffffff, p[0], 16);
}
void run@(float *p) { cudaMalloc(&p, 4); k@<<<1, 32>>>(p); }
"""


def repeat(part, count):
    return "".join(part.replace("@", str(i)).replace("`", str(i + 1)) for i in range(count))


def flat(part, around="@"):
    """`part` many times; @ is its number and ` the next."""
    return lambda count: {"a.cu": INCLUDE + around.replace("@", repeat(part, count))}


def nested(opening, middle, closing, around):
    return lambda count: {"a.cu": INCLUDE + around.replace("@", opening * count + middle + closing * count)}


def files(count):
    sources = {
        f"d{i // 10}/f{i}.cu": '#include "common.h"\n' + FUNCTION.replace("@", "") for i in range(count)
    }
    return {**sources, "include/common.h": INCLUDE + "#define CHECK(call) call\n"}


def includes(count):
    headers = {f"h{i}.h": f"{INCLUDE}#define N{i} 32\ncudaError_t f{i}();\n" for i in range(count)}
    return {**headers, "a.cu": repeat('#include "h@.h"\nint v@ = cudaSuccess + N@ + f@();\n', count)}


def folders(*pairs):
    """A folder of these files for each number, which @ stands for."""

    return lambda count: {
        f"d{i}/{name}": text.replace("@", str(i)) for i in range(count) for name, text in pairs
    }


def macros_of_a_header(definition, use):
    return lambda count: {
        "a.h": INCLUDE + repeat(definition, count),
        "b.cu": '#include "a.h"\n' + repeat(use, count),
    }


def build_file(name, head, part):
    return lambda count: {name: head + repeat(part, count)}


# Each gives {path: text} for a count.
SHAPES = {
    "copies and launches in one function": flat(
        "int n@, *q@; cudaMalloc(&q@, 4); k<<<min(n@, INT_MAX), 1>>>(q@, p);\n"
        "cudaMemcpyAsync(&n@, p, 4, cudaMemcpyDefault, s); if (n@) return;\n",
        "__global__ void k(int *q, int *p) { atomicMax(p, atomicAdd(q, 1)); }\n" + HOST,
    ),
    "helpers with hazards": flat(
        "__device__ float q@(float *p) { __threadfence(); return atomicAdd(p, 1) == __expf(p[1]); }\n"
        "struct S@ { cufftHandle h; ~S@() { cufftDestroy(h); } };\n"
        "void f@(int *h, int *p) { cudaMemcpyAsync(h, p, 4, cudaMemcpyDefault); }\n"
        "int g@(int *p) { int n; f@(&n, p); return n; }\n"
    ),
    "own names in macros": flat(
        "#define M@ (min(n, warpSize) + __popc(n))\n__device__ int f@(int n, int warpSize) { return M@; }\n"
    ),
    "vector operators": flat(
        "namespace n@ { using V@ = float2; V@ operator*(V@ a, float b) { return V@{b}; } }\n"
    ),
    "lines": flat("float weight@ = 0.25f; // one of many\n"),
    "kernels that wait": flat(
        "__global__ void k@(volatile int *p, int *m) {\nint w = threadIdx.x / 32;\n"
        "while (atomicCAS(m, 0, 1)); ++*p; atomicExch(m, 0);\n"
        "if (w) { *p = (1u << *m) - 1; __syncthreads(); } else __syncthreads();\n}\n"
    ),
    "guarded overloads": flat(
        "#ifdef __CUDA_ARCH__\n__device__ int f(T@ t);\n#endif\n"
        "#if __CUDA_ARCH__ > 600\n#define M@ f(1)\nstruct S@ { int n = M@; };\n#endif\n"
        "__global__ void k@() {\n#if __CUDA_ARCH__ > 700\nf(0);\n#endif\n}\n"
    ),
    "sides by pass": flat(
        "#ifdef __CUDA_ARCH__\n#define D __device__\n#define D@ __device__\n"
        "#else\n#define D\n#define D@\n#endif\nD@ int f@();\n#include <h@.h>\n"
        "#ifdef __CUDA_ARCH__\n__device__ int g(T@ t);\n#else\nint g(T@ t);\n#endif\n"
    ),
    "included strays": folders(("a.cu", '#include "a.tcu"\n'), ("a.tcu", FUNCTION)),
    "files": files,
    "includes": includes,
    "headers of one name": folders(
        ("src/a.cu", '#include "own.h"\nint n = N;\n'), ("include/own.h", "#define N @\n")
    ),
    "projects": folders((".hipls.json", "{}"), ("a.cu", FUNCTION)),
    "files that paste names": folders(("a.h", "#define CALL@(f) cuda##f\nint n = CALL@(Free)(0);\n")),
    "redefinitions that paste names": flat("#undef C\n#define C(f) cuda##f\nint v@ = C(Free)(0);\n"),
    "a header that pastes names": macros_of_a_header("#define C@(f) cuda##f\n", "int v@ = C@(Free)(0);\n"),
    "a header of PTX macros": macros_of_a_header(
        '#define A@(v, n) asm("add.s32 %0, %0, " #n ";" : "+r"(v))\n',
        "__device__ void f@(int v) { A@(v, 1); }\n",
    ),
    "Makefiles": folders(
        ("Makefile", "a: a.cu\n\tnvcc -arch=sm_70 -DGPU_ARCH=70 a.cu\n\t$(CC) -c b.c\n"),
        (
            "a.cu",
            "#if GPU_ARCH > 60\n" + KERNEL.replace("@", 'asm("add.s32 %0, %0, 1;" : "+r"(v));') + "#endif\n",
        ),
    ),
    "toolkit includes": flat("#include <cublas_v2.h>\n#include <cuda_fp16.h>\n"),
    "functions": flat(FUNCTION),
    "findings": flat("cudaMemset(p, 0, @);\n", HOST),
    "one line": flat("cudaFree(p); __nanosleep(@); ", KERNEL),
    "locals": flat("cudaDeviceProp d@; cudaGetDeviceProperties(&d@, 0); *p = d@.warpSize;\n", HOST),
    "launches": flat("dim3 b@(32, @); k<<<1, b@, 0, s>>>(p);\n", HOST),
    "arguments": flat("cudaSuccess, ", "int codes[] = {@};\n"),
    "a switch": flat(
        'case cudaErrorNotReady + @: case CUDA_ERROR_NOT_READY: return "@";\n',
        "const char *name(int e) {\nswitch (e) {\n@}\n}\n",
    ),
    "shuffles": flat("v += __shfl_xor_sync(0xffffffff, v, 16);\n", KERNEL),
    "ballots": flat("unsigned m@ = __ballot_sync(~0u, v); v += __popc(m@); __syncwarp();\n", KERNEL),
    "lanes": flat("int l@ = threadIdx.x & 31; v += __shfl_sync(~0u, v, l@);\n", KERNEL),
    "mathematics": flat("f[@] = min(f[0], 1.0) + __saturatef(f[1]) + __ldcs(f);\n", KERNEL),
    "PTX statements": flat('asm("add.s32 %0, %0, @;" : "+r"(v));\n', KERNEL),
    "one PTX statement": flat('"add.s32 %0, %0, 1;"\n', KERNEL.replace("@", 'asm(@ : "+r"(v));')),
    "#ifs": flat("#if __CUDA_ARCH__ >= 700\ncudaEvent_t e@;\n#else\nint e@;\n#endif\n"),
    "#elifs": flat("#elif CUDA_VERSION > @\ncudaEvent_t e;\n", "#if A\n@#endif\n"),
    "a macro chain": flat("#define M`(x) M@(x)\nint v@ = M`(cudaSuccess);\n", "#define M0(x) x\n@"),
    "redefinitions": flat("#undef W\n#define W 32\n__device__ int f@() { return threadIdx.x % W; }\n"),
    "overloads": flat("__device__ int lanes(T@) { return __AMDGCN_WAVEFRONT_SIZE; }\n"),
    "an alias chain": flat("typedef T@ T`; T` v@;\n", "typedef cudaStream_t T0;\n@"),
    "structs": flat("struct S@ { float3 v; __device__ float3 operator+(float3 a) { return a + v; } };\n"),
    "silences": flat("cudaFree(p); // hipls-ignore: cuda-api\n", HOST),
    "nested parentheses": nested("(", "threadIdx.x % 32", ")", KERNEL),
    "nested blocks": nested("if (threadIdx.x < 32) { __syncthreads();", "", "}", KERNEL),
    "nested calls": nested("cudaFree(", "p", ")", HOST),
    "nested shuffles": nested("__shfl_sync(~0u, ", "v", ", 1)", KERNEL),
    "nested namespaces": nested("namespace a { cudaEvent_t e;", "", "}", "@"),
    "nested #ifs": nested("#if __CUDA_ARCH__ >= 700\ncudaEvent_t e;\n", "", "#endif\n", "@"),
    "CMake": build_file(
        "CMakeLists.txt",
        "project(p LANGUAGES CUDA)\n",
        "add_executable(t@ f@.cu)\nset(L@ CUDA::cublas)\ntarget_link_libraries(t@ ${L@})\n",
    ),
    "Make": build_file(
        "Makefile", "NVCC = nvcc\n", "F@ = -arch=sm_70\nt@: f@.cu\n\t$(NVCC) $(F@) -lcublas\n"
    ),
}

ON_ONE_LINE = ["functions", "locals", "launches", "a switch", "ballots", "mathematics", "PTX statements"]


def on_one_line(shape):
    return lambda count: {"a.cu": INCLUDE + shape(count)["a.cu"].removeprefix(INCLUDE).replace("\n", " ")}


SHAPES |= {f"{name} on one line": on_one_line(SHAPES[name]) for name in ON_ONE_LINE}


def write_shape(name, count, folder):
    for path, text in {**SHAPES[name](count), ".hipls.json": "{}"}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder
