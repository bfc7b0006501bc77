#include "recorder/amd/modules.h"

#include "base/map.h"
#include "recorder/amd/code_object.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  const char *symbol;
  const void *on_host; /* of a managed variable: the pointer to it */
  size_t size;
  bool is_managed;
} Variable;

/* A translation unit's device code, or a module. */
typedef struct {
  const char *image; /* NULL once `metadata` is known */
  Str metadata;
  VEC(const Variable *) variables;
} DeviceCode;

typedef struct {
  DeviceCode *code;
  const char *symbol;
  Kernel *kernel; /* NULL until it is launched */
} Function;

/* By the runtime's handles. */
static Map codes, functions, variables;

static VEC(const void *) unplaced; /* managed variables whose addresses are not known yet */

static void *find(const Map *map, const void *handle) { return map_get(map, handle_key(&handle)); }

static void *put_new(Map *map, const void *handle, size_t size) {
  void *value = arena_alloc(recorder_arena(), size);
  map_put(recorder_arena(), map, str_copy(recorder_arena(), handle_key(&handle)), value);
  return value;
}

static void add_function(const void *handle, const void *code, const char *symbol) {
  *(Function *)put_new(&functions, handle, sizeof(Function)) =
      (Function){find(&codes, code), symbol};
}

static void add_variable(const void *code_handle, Variable described) {
  Variable *variable = put_new(&variables, described.on_host, sizeof described);
  *variable = described;
  if (described.is_managed) VEC_PUSH(recorder_arena(), &unplaced, described.on_host);
  DeviceCode *code = find(&codes, code_handle);
  if (code) VEC_PUSH(recorder_arena(), &code->variables, variable);
}

uint64_t registered_variable(const void *symbol) {
  const Variable *variable = find(&variables, symbol);
  void *address = NULL;
  if (!variable) return (uintptr_t)symbol; /* a managed variable is named by its address */
  if (variable->is_managed)
    address = *(void *const *)symbol;
  else if (REAL(hipGetSymbolAddress)(&address, symbol) != hipSuccess)
    return 0;
  return recorder_found_variable(variable->symbol, (uintptr_t)address, variable->size);
}

void find_managed_variables(void) {
  for (size_t i = unplaced.len; i-- > 0;)
    if (registered_variable(unplaced.items[i])) unplaced.items[i] = unplaced.items[--unplaced.len];
}

static void set_metadata(DeviceCode *code, Str image) {
  code->metadata = str_copy(recorder_arena(), code_object_metadata(recorder_scratch(), image));
  code->image = NULL;
}

/* An emulator whose device code is in a format of its own can export this, which ROCm does not. */
size_t hipls_parameter_size(const void *stub, size_t index);

static void ask_emulator(Kernel *kernel, const void *stub) {
  __typeof__(&hipls_parameter_size) size_of = REAL(hipls_parameter_size);
  if (!(kernel->has_layout = size_of != NULL)) return;
  for (size_t size; (size = size_of(stub, kernel->parameters.len)) != SIZE_MAX;)
    VEC_PUSH(recorder_arena(), &kernel->parameters, (ByteSpan){0, size});
}

Kernel *registered_kernel(const void *stub) {
  if (!find(&functions, stub)) add_function(stub, NULL, NULL);
  Function *function = find(&functions, stub);
  if (function->kernel) return function->kernel;
  Kernel *kernel = function->kernel = recorder_new_kernel(function->symbol);
  DeviceCode *code = function->code;
  if (kernel->is_in_library || !code) return kernel;
  if (code->image) set_metadata(code, (Str){code->image, UNKNOWN_LENGTH});
  read_layout(recorder_arena(), code->metadata, function->symbol, kernel);
  if (!kernel->has_layout) ask_emulator(kernel, stub);
  VEC_EACH (const Variable *const, variable, &code->variables)
    VEC_PUSH(recorder_arena(), &kernel->variables, registered_variable((*variable)->on_host));
  return kernel;
}

Kernel *module_kernel(hipFunction_t function) {
  if (function && !find(&functions, function) && REAL(hipKernelNameRef))
    add_function(function, NULL, REAL(hipKernelNameRef)(function));
  return registered_kernel(function);
}

// NOLINTBEGIN(bugprone-reserved-identifier): Clang's code calls these as a program starts.
typedef struct {
  uint32_t magic, version;
  const char *image;
} FatBinary;

EXPORTED void *__hipRegisterFatBinary(const FatBinary *binary);
void *__hipRegisterFatBinary(const FatBinary *binary) {
  void *handle = REAL(__hipRegisterFatBinary)(binary);
  if (recorder_enter(&AMD_GPU)) {
    /* With relocatable device code, all units register the same image. */
    const DeviceCode *known = find(&codes, handle);
    if (!known || known->image != binary->image)
      ((DeviceCode *)put_new(&codes, handle, sizeof(DeviceCode)))->image = binary->image;
    recorder_leave();
  }
  return handle;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define REGISTRATION(name, parameters, arguments, action)                                          \
  EXPORTED void name parameters;                                                                   \
  void name parameters {                                                                           \
    static __typeof__(&name) _Atomic real;                                                         \
    if (!real) real = REAL(name);                                                                  \
    real arguments;                                                                                \
    if (!recorder_enter(&AMD_GPU)) return;                                                         \
    action;                                                                                        \
    recorder_leave();                                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

REGISTRATION(__hipRegisterFunction,
             (void *code, const void *stub, char *function, const char *symbol, unsigned limit,
              void *thread, void *block, void *block_size, void *grid_size, int *warp_size),
             (code, stub, function, symbol, limit, thread, block, block_size, grid_size, warp_size),
             add_function(stub, code, symbol))
REGISTRATION(__hipRegisterVar,
             (void *code, void *on_host, char *name, char *symbol, int is_extern, size_t size,
              int is_constant, int is_global),
             (code, on_host, name, symbol, is_extern, size, is_constant, is_global),
             add_variable(code, (Variable){symbol, on_host, size}))
REGISTRATION(__hipRegisterManagedVar,
             (void *code, void **pointer, void *initial, const char *symbol, size_t size,
              unsigned alignment),
             (code, pointer, initial, symbol, size, alignment),
             add_variable(code, (Variable){symbol, pointer, size, true}))
// NOLINTEND(bugprone-reserved-identifier)

/* The program may free the image once it is loaded. */
static void add_module(hipModule_t module, Str image) {
  set_metadata(put_new(&codes, module, sizeof(DeviceCode)), image);
}

static void add_module_file(hipModule_t module, const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
  void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (bytes == MAP_FAILED) return;
  add_module(module, (Str){bytes, size});
  munmap(bytes, size);
}

EXPORTED hipError_t hipModuleGetGlobal(hipDeviceptr_t *address, size_t *size, hipModule_t module,
                                       const char *symbol);

/* The program may have asked for only the address or the size. */
static void add_module_variable(hipModule_t module, const char *symbol) {
  hipDeviceptr_t address;
  size_t size;
  if (REAL(hipModuleGetGlobal)(&address, &size, module, symbol) == hipSuccess)
    recorder_found_variable(symbol, (uintptr_t)address, size);
}

/* Memory and variables are gone, and a kernel finds its variables anew. */
static void forget_device(void) {
  allocations_clear(recorder_allocations(), NULL);
  VEC_EACH (const MapEntry, entry, &functions) ((Function *)entry->value)->kernel = NULL;
}

HOOK(hipModuleLoad, (hipModule_t * module, const char *path), (module, path), NOTHING,
     add_module_file(*module, path))
HOOK(hipModuleLoadData, (hipModule_t * module, const void *image), (module, image), NOTHING,
     add_module(*module, (Str){image, UNKNOWN_LENGTH}))
HOOK(hipModuleLoadDataEx,
     (hipModule_t * module, const void *image, unsigned count, hipJitOption *options,
      void **values),
     (module, image, count, options, values), NOTHING,
     add_module(*module, (Str){image, UNKNOWN_LENGTH}))
HOOK(hipModuleGetFunction, (hipFunction_t * function, hipModule_t module, const char *symbol),
     (function, module, symbol), NOTHING,
     add_function(*function, module, str_copy(recorder_arena(), str_from(symbol)).ptr))
HOOK(hipModuleGetGlobal,
     (hipDeviceptr_t * address, size_t *size, hipModule_t module, const char *symbol),
     (address, size, module, symbol), NOTHING, add_module_variable(module, symbol))
HOOK(hipGetSymbolAddress, (void **address, const void *symbol), (address, symbol), NOTHING,
     registered_variable(symbol))
HOOK(hipDeviceReset, (void), (), NOTHING, forget_device())
