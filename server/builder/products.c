#include "builder/products.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "builder/product_file.h"
#include "project/files/files.h"

/* All that the products show of one kernel of the sources. */
typedef struct {
  const SourceKernel *source;
  Map by_gpu; /* KernelTally* */
} KernelRecord;

typedef struct {
  size_t instances, empty, trapping;
  uint64_t shared_bytes, spilled_registers;
} KernelTally;

typedef struct {
  BuildState *state;
  Arena *arena;
  Map records;       /* KernelRecord*, by name */
  Map built_sources; /* the set of those that some checked target compiles */
  Map linked;        /* the set of the sources whose objects go into an archive or a binary */
  bool uses_rocm;
} ProductCheck;

static Str without_features(Str gpu) { return str_cut(&gpu, ':'); }

static void tally_kernel(ProductCheck *self, Str gpu, const BuiltKernel *built) {
  Arena *arena = self->arena;
  const SourceKernel *source = kernel_index_find(&self->state->kernels, built->symbol);
  if (!source) return; /* a library's */
  KernelRecord **record = (KernelRecord **)map_slot(arena, &self->records, source->name);
  if (!*record) {
    *record = ARENA_NEW(arena, KernelRecord);
    (*record)->source = source;
  }
  KernelTally **slot = (KernelTally **)map_slot(arena, &(*record)->by_gpu, gpu);
  KernelTally *tally = *slot = *slot ? *slot : ARENA_NEW(arena, KernelTally);
  tally->instances++;
  tally->empty += built->code == KERNEL_EMPTY;
  tally->trapping += built->code == KERNEL_TRAPS;
  if (built->shared_bytes > tally->shared_bytes) tally->shared_bytes = built->shared_bytes;
  if (built->spilled_registers > tally->spilled_registers)
    tally->spilled_registers = built->spilled_registers;
}

/* An #if such as this is true in every build for a GPU, unlike a test of an option. */
static bool tests_for_gpu(Str guard) {
  if (str_contains(guard, STR("ifndef")) || str_contains(guard, STR("!"))) return false;
  for (size_t at = 0, end; at < guard.len; at = end + 1) {
    for (end = at; end < guard.len && is_word_char(guard.ptr[end]);) end++;
    Str name = str_slice(guard, at, end), last = STR("");
    for (Str part; name.len;)
      if ((part = str_cut(&name, '_')).len &&
          !str_in(part, "FOUND ENABLED ENABLE SUPPORT ARCH VERSION"))
        last = part;
    if (str_in(last, "CUDA CUDART CUDACC NVCC GPU HIP HIPCC")) return true;
  }
  return false;
}

/* One kernel may rightly be left out by an option, so only the loss of all of a source's counts. */
static void check_source(ProductCheck *self, const CompileStep *unit, const ProductFile *file,
                         Str shown) {
  BuildState *state = self->state;
  const SourceKernel *telling = NULL;
  VEC_EACH (const SourceKernel *const, each, kernel_index_add(&state->kernels, unit->source)) {
    const SourceKernel *kernel = *each;
    if (map_get(&file->kernel_names, kernel->name)) return;
    if (kernel->is_template || map_get(&state->kernels.macros, kernel->name)) continue;
    if (!telling || (telling->guard.len && kernel->guard.len == 0)) telling = kernel;
  }
  if (!telling) return;
  bool is_certain = telling->guard.len == 0 || tests_for_gpu(telling->guard);
  Str cause =
      unit->compiler == COMPILER_NVCC ? STR("The build still compiles it with nvcc.")
      : telling->guard.len
          ? str_format(self->arena, "The HIP build skips the code under `%s`.", telling->guard.ptr)
      : unit->compiler == COMPILER_HOST ? STR("The build does not compile it as HIP.")
                                        : STR("Its object has no device code, or is not linked.");
  build_report(state, &rule_missing_kernel,
               is_certain || unit->compiler == COMPILER_NVCC ? SEVERITY_ERROR : SEVERITY_WARNING,
               telling->place, "%.*s holds none of this file's kernels, such as %s. %s",
               STR_ARG(shown), telling->name.ptr, cause.ptr);
}

/* Each unit brings a code object for each of its GPUs, so the counts must be equal. */
static void check_gpus(ProductCheck *self, const BuildTarget *target, const ProductFile *file,
                       BuildProduct *product) {
  BuildState *state = self->state;
  Map counts = {0};
  size_t most = 0;
  VEC_EACH (const CodeObject, object, &file->code.objects) {
    size_t **count = (size_t **)map_slot(self->arena, &counts, object->gpu);
    if (!*count) {
      *count = ARENA_NEW(self->arena, size_t);
      VEC_PUSH(self->arena, &product->gpus, object->gpu);
    }
    **count += object->is_unlinked || object->kernels.len;
    if (**count > most) most = **count;
  }
  VEC_SORT(&product->gpus, compare_strs);
  VEC_EACH (const Str, wanted, &state->system.gpus) {
    Str gpu = without_features(*wanted), shown = build_shown_path(state, product->path);
    const size_t *count = map_get(&counts, gpu);
    if (most && !count)
      build_report(
          state, &rule_missing_kernel, SEVERITY_ERROR, target->place,
          "%.*s holds kernels for %s, but none for %.*s. The build files choose other GPUs.",
          STR_ARG(shown), names_in_words(self->arena, &product->gpus).ptr, STR_ARG(gpu));
    else if (count && *count < most)
      build_report(state, &rule_missing_kernel, SEVERITY_ERROR, target->place,
                   "In %.*s, only %zu of %zu sources with kernels have them for %.*s.",
                   STR_ARG(shown), *count, most, STR_ARG(gpu));
  }
}

static void check_target(ProductCheck *self, const BuildTarget *target) {
  BuildState *state = self->state;
  ProductFile file =
      product_file_read(self->arena, &target->outputs, &state->system, state->settings->rocm_path);
  BuildProduct product = {target->outputs.items[0], file.kernel_count,
                          .is_unlinked = file.is_unlinked};
  VEC_EACH (const Str, output, &target->outputs) /* several objects go by their folder */
    while (!path_is_within(*output, product.path) && product.path.len > 1)
      product.path = path_folder(product.path);
  Str shown = build_shown_path(state, product.path);
  if (file.failure.len) {
    build_report(state, &rule_failed_build, SEVERITY_ERROR, target->place,
                 "hipls could not check the kernels of %.*s: %s.", STR_ARG(shown),
                 file.failure.ptr);
    return;
  }
  if (target->kind >= TARGET_LIBRARY &&
      (file.has_gcc_lto || (target->links_as_hip && target->has_gcc_lto)))
    build_report(
        state, &rule_failed_build, SEVERITY_ERROR, target->place,
        "%.*s lacks its host code, because Clang links objects that GCC compiled with -flto. "
        "Compile them with -fno-lto.",
        STR_ARG(shown));
  VEC_EACH (const CompileStep *const, unit, &target->units) {
    map_add(self->arena, &self->built_sources, (*unit)->source);
    check_source(self, *unit, &file, shown);
  }
  self->uses_rocm |= file.uses_rocm;
  check_gpus(self, target, &file, &product);
  VEC_EACH (const CodeObject, object, &file.code.objects)
    VEC_EACH (const BuiltKernel, kernel, &object->kernels) tally_kernel(self, object->gpu, kernel);
  if (product.kernels && product.gpus.len) VEC_PUSH(self->arena, &state->result.products, product);
}

bool is_dropped_source(BuildState *state, const BuildTarget *target, Str source) {
  if (!target->is_wanted || file_kind(source) != FILE_DEVICE_UNIT ||
      map_get(&state->kernels.included, path_name(source)))
    return false;
  VEC_EACH (const CompileStep *const, unit, &state->model.units)
    if (str_eq((*unit)->source, source)) return false;
  /* A custom command may compile it into an object of the target. */
  VEC_EACH (const Str, other, &target->uncompiled)
    if (str_is(path_extension(*other), "o")) return false;
  return true;
}

static bool is_in_a_product(const ProductCheck *self, const SourceKernelVec *kernels) {
  VEC_EACH (const SourceKernel *const, kernel, kernels)
    if (map_get(&self->records, (*kernel)->name)) return true;
  return false;
}

static void check_dropped_sources(ProductCheck *self, const BuildTarget *target) {
  BuildState *state = self->state;
  VEC_EACH (const Str, source, &target->uncompiled) {
    if (!is_dropped_source(state, target, *source)) continue;
    const SourceKernelVec *kernels = kernel_index_add(&state->kernels, *source);
    if (is_in_a_product(self, kernels)) continue;
    build_report(state, &rule_missing_kernel, kernels->len ? SEVERITY_ERROR : SEVERITY_WARNING,
                 target->place, "The target %s lists %.*s, but CMake does not compile it.",
                 target->name.ptr, STR_ARG(build_shown_path(state, *source)));
  }
}

/* Many projects keep sources that no build has ever compiled. */
static void report_unbuilt(BuildState *state, const SourceKernel *kernel) {
  BuildPlace named = build_line_with(state, path_name(kernel->place.path));
  if (named.line)
    build_report(state, &rule_missing_kernel, SEVERITY_WARNING, kernel->place,
                 "This build does not compile this file, though %.*s:%u names it. Either an option "
                 "leaves it out, or a test for CUDA now fails.",
                 STR_ARG(build_shown_path(state, named.path)),
                 working_tree_original(&state->tree, named).line);
  else
    build_report(state, &rule_missing_kernel, SEVERITY_INFORMATION, kernel->place,
                 "This build does not compile this file, and no build file names it.");
}

static void count_sources(ProductCheck *self) {
  BuildState *state = self->state;
  Map steps = {0};
  VEC_EACH (const CompileStep *const, unit, &state->model.units)
    map_put(self->arena, &steps, (*unit)->source, (void *)*unit);
  VEC_EACH (const Str, path, &state->tree.files) {
    if (file_kind(*path) > FILE_HOST_UNIT) continue;
    const SourceKernelVec *kernels = kernel_index_add(&state->kernels, *path);
    const CompileStep *step = map_get(&steps, *path);
    if (kernels->len == 0 && !(step && file_kind(*path) == FILE_DEVICE_UNIT)) continue;
    bool is_built =
        step ? map_get(&self->built_sources, *path) != NULL : is_in_a_product(self, kernels);
    state->result.gpu_sources++;
    state->result.built_sources += is_built;
    if (!is_built && !step && state->result.products.len) report_unbuilt(state, kernels->items[0]);
  }
}

/* Kernels of one name are told apart only by their types, so any of them may be the one. */
static void read_definitions(const ProductCheck *self, Str name, bool *may_be_empty,
                             bool *may_trap) {
  const SourceKernelVec *all = map_get(&self->state->kernels.by_name, name);
  VEC_EACH (const SourceKernel *const, kernel, all) {
    *may_be_empty |= !(*kernel)->has_work;
    *may_trap |= (*kernel)->has_traps;
  }
}

static void judge_kernel(ProductCheck *self, const KernelRecord *record, Str gpu,
                         const KernelTally *tally) {
  BuildState *state = self->state;
  const SourceKernel *kernel = record->source;
  const char *name = kernel->name.ptr;
  bool may_be_empty = false, may_trap = false;
  read_definitions(self, kernel->name, &may_be_empty, &may_trap);
  size_t empty = may_be_empty ? 0 : tally->empty, trapping = may_trap ? 0 : tally->trapping;
  if (empty + trapping == tally->instances)
    build_report(state, &rule_empty_kernel, SEVERITY_ERROR, kernel->place,
                 "On %.*s, the kernel %s %s. Look for an #if that leaves its work out of the HIP "
                 "build.",
                 STR_ARG(gpu), name, trapping ? "only stops the program" : "does nothing");
  else if (trapping || (empty && !kernel->is_template))
    build_report(state, &rule_empty_kernel, SEVERITY_WARNING, kernel->place,
                 "On %.*s, %zu of the %zu versions of the kernel %s do nothing, or only stop the "
                 "program.",
                 STR_ARG(gpu), empty + trapping, tally->instances, name);
  if (tally->spilled_registers)
    build_report(state, &rule_kernel_resources, SEVERITY_INFORMATION, kernel->place,
                 "On %.*s, the kernel %s spills %s to memory, which is slow. If its blocks have "
                 "under 1,024 threads, __launch_bounds__ gives it more registers.",
                 STR_ARG(gpu), name,
                 str_count(self->arena, tally->spilled_registers, "register", "registers").ptr);
  /* With 32 lanes, two compute units pool their shared memory, so two blocks always fit. */
  const Gpu *traits = gpu_of(gpu);
  if (traits->lanes == 64 && tally->shared_bytes > (uint64_t)traits->shared_kib * 1024 / 2)
    build_report(
        state, &rule_kernel_resources, SEVERITY_INFORMATION, kernel->place,
        "On %.*s, the kernel %s takes %zu of the %u KiB of shared memory, so a compute unit "
        "runs only one of its blocks at a time.",
        STR_ARG(gpu), name, (size_t)(tally->shared_bytes + 1023) / 1024, traits->shared_kib);
}

/* A project that only calls libraries has no kernel, but must at least use HIP's runtime. */
static void check_has_gpu_code(ProductCheck *self) {
  BuildState *state = self->state;
  if (state->result.products.len || build_blocker_count(&state->result)) return;
  const KernelIndex *kernels = &state->kernels;
  if (kernels->first_sign.path.len == 0 && self->uses_rocm) return;
  const SourceKernelVec *first = kernels->by_name.len ? kernels->by_name.items[0].value : NULL;
  Str lack = first ? str_concat(self->arena, STR("holds a kernel such as "), first->items[0]->name)
             : kernels->first_sign.path.len ? STR("holds a kernel")
                                            : STR("uses ROCm");
  build_report(state, &rule_missing_kernel, SEVERITY_ERROR,
               first ? first->items[0]->place : kernels->first_sign,
               "The build ends without an error, but nothing that it makes %s. If an option turns "
               "the GPU code on, give it after `--`.",
               lack.ptr);
}

static bool is_made(const BuildTarget *target) {
  return target->is_wanted && target->outputs.len &&
         file_info(target->outputs.items[0]).type == FILE_REGULAR;
}

static bool is_linked_later(const ProductCheck *self, const BuildTarget *target) {
  return self->state->system.kind == BUILD_MAKE && target->kind == TARGET_OBJECTS &&
         target->units.len && map_get(&self->linked, target->units.items[0]->source);
}

void products_check(BuildState *state) {
  ProductCheck self = {state, state->arena};
  const BuildModel *model = &state->model;
  VEC_EACH (BuildTarget *const, target, &model->targets) {
    if (!is_made(*target)) continue;
    VEC_EACH (const CompileStep *const, unit, &(*target)->units) {
      if ((*unit)->compiler != COMPILER_HOST) kernel_index_add(&state->kernels, (*unit)->source);
      if ((*target)->kind != TARGET_OBJECTS) map_add(self.arena, &self.linked, (*unit)->source);
    }
  }
  VEC_EACH (BuildTarget *const, target, &model->targets)
    if (is_made(*target) && !is_linked_later(&self, *target)) check_target(&self, *target);
  VEC_EACH (BuildTarget *const, target, &model->targets)
    if (is_made(*target)) check_dropped_sources(&self, *target);
  VEC_EACH (const MapEntry, entry, &self.records) {
    const KernelRecord *record = entry->value;
    VEC_EACH (const MapEntry, gpu, &record->by_gpu)
      judge_kernel(&self, record, gpu->key, gpu->value);
  }
  count_sources(&self);
  check_has_gpu_code(&self);
}
