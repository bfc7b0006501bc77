#include "builder/build_repairs.h"

#include "base/lines.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "builder/build_needs.h"
#include "builder/products.h"
#include "project/files/files.h"

typedef struct {
  Str path, text; /* the text is empty if nothing was written, or if that was taken back */
  Str summary;
  uint32_t offset;
} TriedRepair;

typedef struct {
  BuildNeed need;
  BuildPlace place; /* for a package: its first use */
} PlacedNeed;

typedef VEC(PlacedNeed) PlacedNeedVec;

static Str cmake_condition(const BuildState *state) {
  if (state->settings->options.header_style) return STR("USE_HIP");
  return state->model.has_hip ? STR("CMAKE_HIP_COMPILER") : STR("");
}

static Str path_for(const BuildState *state, const PlacedNeed *placed) {
  const BuildTarget *target = placed->need.target;
  if (!target) return placed->place.path;
  return state->system.kind == BUILD_CMAKE ? target->lists : target->place.path;
}

/* Its text is empty if there is no safe place. */
static TriedRepair insertion_for(const BuildState *state, const PlacedNeed *placed, Str text) {
  Arena *arena = state->arena;
  const BuildNeed *need = &placed->need;
  TriedRepair repair = {path_for(state, placed), .summary = build_need_summary(arena, need)};
  if (state->system.kind == BUILD_MAKE) {
    Str flags = build_need_in_make(arena, need);
    repair.offset = recipe_command_end(arena, text, need->target->place.line);
    if (repair.offset && flags.len)
      repair.text = str_format(
          arena, state->settings->options.header_style ? " $(if $(filter 1,$(USE_HIP)),%s)" : " %s",
          flags.ptr);
    return repair;
  }
  Lines lines = lines_index(arena, text);
  if (!need->target && placed->place.line - 1 >= lines.starts.len) return repair;
  repair.offset = need->target ? (uint32_t)text.len : lines.starts.items[placed->place.line - 1];
  repair.text = str_replace_all(arena, build_need_in_cmake(arena, need, cmake_condition(state)),
                                STR("\n"), line_ending_at(text, repair.offset));
  return repair;
}

/* Keeps the offsets of the other repairs true. */
static void shift_others(BuildRepairs *self, const TriedRepair *repair, int64_t by) {
  VEC_EACH (const MapEntry, entry, &self->tried) {
    TriedRepair *other = entry->value;
    if (other != repair && str_eq(other->path, repair->path) && other->offset >= repair->offset)
      other->offset = (uint32_t)(other->offset + by);
  }
}

static bool take_back(BuildRepairs *self, TriedRepair *repair) {
  BuildState *state = self->state;
  Str text, added = repair->text;
  if (added.len == 0 || file_read(state->arena, repair->path, &text) < 0 ||
      !str_starts_with(str_skip(text, repair->offset), added))
    return false;
  Range range = {repair->offset, repair->offset + (uint32_t)added.len};
  if (!working_tree_edit(&state->tree, repair->path, text, range, STR(""))) return false;
  repair->text = STR("");
  shift_others(self, repair, -(int64_t)added.len);
  return true;
}

static bool write_repair(BuildRepairs *self, const PlacedNeed *placed, TriedRepair *repair) {
  BuildState *state = self->state;
  Str path = path_for(state, placed), text;
  if (!strvec_contains(&state->tree.files, path) || file_read(state->arena, path, &text) < 0)
    return false;
  *repair = insertion_for(state, placed, text);
  if (repair->text.len == 0 ||
      !working_tree_edit(&state->tree, path, text, (Range){repair->offset, repair->offset},
                         repair->text)) {
    repair->text = STR("");
    return false;
  }
  shift_others(self, repair, (int64_t)repair->text.len);
  return true;
}

/* The targets of one pattern rule share their repair. */
static Str key_of(const BuildState *state, const PlacedNeed *placed) {
  const BuildNeed *need = &placed->need;
  Str owner = !need->target ? placed->place.path
              : state->system.kind == BUILD_CMAKE
                  ? need->target->name
                  : str_format(state->arena, "%.*s:%u", STR_ARG(need->target->place.path),
                               need->target->place.line);
  return str_format(state->arena, "%d:%.*s:%.*s", need->kind, STR_ARG(owner),
                    STR_ARG(need->subject));
}

/* A need that is still there after its repair shows that the repair did not help. */
static bool meet_needs(BuildRepairs *self, const PlacedNeedVec *needs) {
  Arena *arena = self->state->arena;
  Map seen = {0}, shifted_files = {0};
  bool has_changed = false;
  VEC_EACH (const PlacedNeed, placed, needs) {
    Str key = key_of(self->state, placed);
    if (!map_add(arena, &seen, key)) continue;
    TriedRepair *repair = map_get(&self->tried, key);
    if (repair) {
      has_changed |= take_back(self, repair);
      continue;
    }
    /* New lines move the places of the other errors, which the next round gives anew. */
    if (!placed->need.target && !map_add(arena, &shifted_files, placed->place.path)) continue;
    repair = ARENA_NEW(arena, TriedRepair);
    map_put(arena, &self->tried, key, repair);
    has_changed |= write_repair(self, placed, repair);
  }
  return has_changed;
}

static void need(Arena *arena, PlacedNeedVec *needs, BuildNeedKind kind, const BuildTarget *target,
                 Str subject) {
  VEC_PUSH(arena, needs, (PlacedNeed){{kind, target, subject}});
}

bool build_repairs_from_model(BuildRepairs *self) {
  BuildState *state = self->state;
  PlacedNeedVec needs = {0};
  VEC_EACH (BuildTarget *const, each, &state->model.targets) {
    const BuildTarget *target = *each;
    if (target->is_wanted && target->links_as_hip && target->has_gcc_lto)
      need(state->arena, &needs, NEED_NO_LTO, target, STR(""));
    VEC_EACH (const Str, source, &target->uncompiled)
      if (state->model.has_hip && is_dropped_source(state, target, *source))
        need(state->arena, &needs, NEED_LANGUAGE, target, *source);
  }
  return meet_needs(self, &needs);
}

/* The linker names the object in its error, as "libwork.a(fill.cu.o)" or "obj/fill.o". */
static void need_pic(const BuildState *state, PlacedNeedVec *needs, const LogError *error) {
  VEC_EACH (BuildTarget *const, target, &state->model.targets) {
    bool compiles = state->system.kind == BUILD_CMAKE || (*target)->kind == TARGET_OBJECTS;
    bool is_named = false;
    VEC_EACH (const Str, output, &(*target)->outputs)
      is_named |= str_contains(error->subject, path_name(*output));
    if (state->system.kind == BUILD_CMAKE)
      is_named |=
          str_contains(error->subject, str_format(state->arena, "/%s.dir/", (*target)->name.ptr));
    if (compiles && is_named) need(state->arena, needs, NEED_PIC, *target, STR(""));
  }
}

static void add_needs(const BuildState *state, PlacedNeedVec *needs, const LogError *error) {
  Arena *arena = state->arena;
  const BuildTarget *target = build_failed_target(state, error);
  Str library = error->kind == LOG_ERROR_NO_SYMBOL   ? library_defining(arena, error->subject)
                : error->kind == LOG_ERROR_NO_TARGET ? library_of_cmake_target(error->subject)
                                                     : STR("");
  if (error->kind == LOG_ERROR_NO_TARGET && library.len && error->places.len)
    VEC_PUSH(arena, needs, (PlacedNeed){{NEED_PACKAGE, NULL, library}, error->places.items[0]});
  if (error->kind == LOG_ERROR_NEEDS_PIC) need_pic(state, needs, error);
  if (!target) return;
  if (error->kind == LOG_ERROR_NO_SYMBOL && library.len)
    need(arena, needs, NEED_LIBRARY, target, library);
  if (error->kind == LOG_ERROR_NO_DEVICE_SYMBOL) need(arena, needs, NEED_RDC, target, STR(""));
  Str in_rocm =
      str_format(arena, "%s/include/%.*s", state->settings->rocm_path.ptr, STR_ARG(error->subject));
  if (error->kind == LOG_ERROR_NO_PLATFORM ||
      (error->kind == LOG_ERROR_NO_HEADER && file_info(in_rocm).type == FILE_REGULAR))
    need(arena, needs, NEED_HEADERS, target, STR(""));
}

bool build_repairs_from_errors(BuildRepairs *self, const LogErrorVec *errors) {
  PlacedNeedVec needs = {0};
  VEC_EACH (const LogError, error, errors) add_needs(self->state, &needs, error);
  return meet_needs(self, &needs);
}

void build_repairs_list(const BuildRepairs *self) {
  BuildState *state = self->state;
  VEC_EACH (const MapEntry, entry, &self->tried) {
    const TriedRepair *repair = entry->value;
    if (repair->text.len)
      VEC_PUSH(state->arena, &state->result.repairs,
               (Problem){working_tree_original(&state->tree, (BuildPlace){repair->path}).path,
                         .message = repair->summary});
  }
}
