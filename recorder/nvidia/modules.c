#include "recorder/nvidia/modules.h"

#include "base/map.h"
#include "recorder/core/elf_file.h"
#include "recorder/nvidia/driver.h"

#include <pthread.h>

/* The variables of one module, and then of any other that has a kernel of the same symbol. */
typedef struct VariableList {
  StrVec symbols;
  const struct VariableList *next;
} VariableList;

static struct {
  pthread_mutex_t lock;
  Arena arena;
  Map variables_by_kernel;
  VEC(CUcontext) destroyed;
  bool has_unloaded;
} news = {.lock = PTHREAD_MUTEX_INITIALIZER};

static Map kernels; /* by context and handle; under the recorder's lock */

static StrVec symbols_of_type(Arena *arena, Str cubin, unsigned type) {
  StrVec names = {0};
  Elf64_Shdr header, strings_header;
  Str table, strings;
  for (size_t i = 0; elf_section(cubin, i, &header, &table); i++) {
    if (header.sh_type != SHT_SYMTAB ||
        !elf_section(cubin, header.sh_link, &strings_header, &strings))
      continue;
    Elf64_Sym symbol;
    for (size_t at = 0; copy_from(table, at, &symbol, sizeof symbol); at += sizeof symbol) {
      Str rest = str_skip(strings, symbol.st_name), name = str_cut(&rest, '\0');
      /* The compiler's own names start with a dot or a dollar sign. */
      if (ELF64_ST_TYPE(symbol.st_info) == type && name.len && is_word_char(name.ptr[0]))
        VEC_PUSH(arena, &names, str_copy(arena, name));
    }
  }
  return names;
}

/* The driver cannot list a module's variables, so their names come from its symbol table. */
static void note_module(Str cubin) {
  StrVec variables = symbols_of_type(&news.arena, cubin, STT_OBJECT);
  if (variables.len == 0) return;
  StrVec functions = symbols_of_type(&news.arena, cubin, STT_FUNC);
  VEC_EACH (const Str, function, &functions) {
    VariableList *list = ARENA_NEW(&news.arena, VariableList);
    *list = (VariableList){variables, map_get(&news.variables_by_kernel, *function)};
    map_put(&news.arena, &news.variables_by_kernel, *function, list);
  }
}

void modules_note(CUpti_CallbackId event, const CUpti_ResourceData *data) {
  pthread_mutex_lock(&news.lock);
  if (event == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
    const CUpti_ModuleResourceData *module = data->resourceDescriptor;
    if (module->pCubin) note_module((Str){module->pCubin, module->cubinSize});
  } else {
    news.has_unloaded = true;
    if (event == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
      VEC_PUSH(&news.arena, &news.destroyed, data->context);
  }
  pthread_mutex_unlock(&news.lock);
}

void modules_catch_up(void) {
  pthread_mutex_lock(&news.lock);
  VEC_EACH (const CUcontext, context, &news.destroyed) {
    allocations_clear(recorder_allocations(), *context);
    driver_forget_context(*context);
  }
  if (news.has_unloaded) {
    allocations_clear_variables(recorder_allocations());
    kernels = (Map){0};
  }
  news.destroyed.len = 0;
  news.has_unloaded = false;
  pthread_mutex_unlock(&news.lock);
}

static void find_variables(Kernel *kernel, CUfunction function, const char *symbol) {
  CUmodule module;
  if (driver.cuFuncGetModule(&module, function) != CUDA_SUCCESS) return;
  pthread_mutex_lock(&news.lock);
  const VariableList *list = map_get(&news.variables_by_kernel, str_from(symbol));
  pthread_mutex_unlock(&news.lock);
  Map seen = {0};
  for (; list; list = list->next)
    VEC_EACH (const Str, name, &list->symbols) {
      CUdeviceptr address;
      size_t size;
      if (map_add(recorder_scratch(), &seen, *name) &&
          driver.cuModuleGetGlobal_v2(&address, &size, module, name->ptr) == CUDA_SUCCESS)
        VEC_PUSH(recorder_arena(), &kernel->variables,
                 recorder_found_variable(name->ptr, address, size));
    }
}

static void describe(Kernel *kernel, CUfunction handle, const char *symbol) {
  CUfunction function;
  if (driver.cuKernelGetFunction(&function, (CUkernel)handle) != CUDA_SUCCESS) function = handle;
  size_t offset, size;
  CUresult result;
  while (!(result = driver.cuFuncGetParamInfo(function, kernel->parameters.len, &offset, &size)))
    VEC_PUSH(recorder_arena(), &kernel->parameters, (ByteSpan){offset, offset + size});
  kernel->has_layout = result == CUDA_ERROR_INVALID_VALUE;
  find_variables(kernel, function, symbol);
}

Kernel *modules_kernel(CUfunction handle, const char *symbol) {
  const void *handles[] = {NVIDIA_GPU.context(), handle};
  Str key = {(const char *)handles, sizeof handles};
  Kernel *kernel = map_get(&kernels, key);
  if (kernel) return kernel;
  kernel = recorder_new_kernel(symbol);
  if (handle && !kernel->is_in_library) describe(kernel, handle, symbol);
  map_put(recorder_arena(), &kernels, str_copy(recorder_arena(), key), kernel);
  return kernel;
}
