#include "rules/warps/flow/routines.h"

#include "model/execution_space.h"
#include "model/name_owner.h"
#include "rules/warps/flow/call_graph.h"
#include "rules/warps/flow/header_calls.h"

static const char *const SEEDS[REACH_COUNT] = {
    [REACHES_BARRIER] = "__syncthreads __syncthreads_and __syncthreads_or __syncthreads_count "
                        "CTA_SYNC sync",
    [REACHES_WARP_CALL] =
        "__shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync __ballot_sync __any_sync "
        "__all_sync __uni_sync __match_any_sync __match_all_sync __reduce_add_sync "
        "__reduce_min_sync __reduce_max_sync __reduce_and_sync __reduce_or_sync __reduce_xor_sync "
        "__syncwarp __shfl __shfl_up __shfl_down __shfl_xor __ballot __any __all hipls_shfl_sync "
        "hipls_shfl_up_sync hipls_shfl_down_sync hipls_shfl_xor_sync hipls_ballot_sync "
        "hipls_any_sync hipls_all_sync hipls_uni_sync hipls_match_any_sync hipls_match_all_sync "
        "hipls_reduce_add_sync hipls_reduce_min_sync hipls_reduce_max_sync hipls_reduce_and_sync "
        "hipls_reduce_or_sync hipls_reduce_xor_sync hipls_syncwarp hipls_ballot hipls_any "
        "hipls_all shfl shfl_up shfl_down shfl_xor ballot any all match_any match_all sync",
    [REACHES_WAIT] = "atomicCAS atomicCAS_block atomicCAS_system atomicExch atomicExch_block "
                     "atomicExch_system atomicOr atomicOr_block atomicOr_system exchange "
                     "test_and_set compare_exchange_strong compare_exchange_weak " SHORT_LOOP,
    [REACHES_BLOCK_CLASS] = BLOCK_CLASSES " TempStorage",
};

bool divergence_spend(Divergence *self, size_t amount) {
  enum { LEAST_SHARE = 1 << 22, SHARE_OF_A_TOKEN = 32 };
  self->work += amount;
  return self->work < LEAST_SHARE + (size_t)self->file->source->token_count * SHARE_OF_A_TOKEN;
}

void divergence_renew(Divergence *self) {
  if (!divergence_spend(self, 0)) {
    self->by_node = NULL;
    self->by_name = (Map){0};
  }
  self->work = 0;
}

static TokenId parameter_name(const Source *source, Span parameter, bool is_macro) {
  if (is_macro) return sole_identifier(source, parameter);
  TokenId name = 0;
  for (TokenId at = parameter.first; at < parameter.end; at = token_skip(source, at)) {
    if (token_kind(source, at) == TOK_ASSIGN) break;
    if (at > parameter.first && token_is_identifier(source, at)) name = at;
  }
  return name;
}

static Routine *routine_make(FileModel *file, const Outline *outline, uint32_t node) {
  const Source *source = file->source;
  Routine routine = {file, source, outline, node_name(source, node)};
  TokenId open = 0;
  if (node < source->functions.len) {
    const Function *function = &source->functions.items[node];
    if (!function->body || !token_partner(source, function->body)) return NULL;
    open = function->parameters;
    routine.block = (Span){function->body, token_skip(source, function->body)};
    routine.body = (Span){token_skip(source, open), routine.block.end};
    routine.is_kernel = function_flags(file, function) & FUNCTION_KERNEL;
  } else {
    routine.block = routine.body = node_tokens(source, node);
    if (span_is_empty(routine.body)) return NULL;
    routine.is_macro = true;
    open = source_directive_of(source, routine.body.first)->parameters;
  }
  SpanVec parameters =
      open ? split_without_comparisons(file->arena, source, span_inside(source, open))
           : (SpanVec){0};
  VEC_EACH (const Span, parameter, &parameters)
    VEC_PUSH(file->arena, &routine.parameters,
             parameter_name(source, *parameter, routine.is_macro));
  Routine *kept = ARENA_NEW(file->arena, Routine);
  *kept = routine;
  return kept;
}

static Routine *routine_of_node(Divergence *self, uint32_t node) {
  const Source *source = self->file->source;
  if (!self->outline) self->outline = outline_make(self->arena, source);
  if (!self->by_node)
    self->by_node =
        ARENA_ARRAY(self->arena, Routine *, source->functions.len + source->directives.len + 1);
  if (!self->by_node[node]) self->by_node[node] = routine_make(self->file, self->outline, node);
  return self->by_node[node];
}

Routine *routine_around(Divergence *self, TokenId id) {
  Routine *routine = routine_of_node(self, node_of(self->file->source, id));
  return routine && span_has(routine->body, id) ? routine : NULL;
}

static void record_nothing(SummaryWriter *writer) { (void)writer; }

/* It sees the names that the analysed file sees. */
static Routine *routine_of_text(Divergence *self, Str text) {
  Arena *arena = self->arena;
  const Source *source = source_parse(arena, text);
  ParsedFile parsed = parsed_file_make(arena, source, self->file->options);
  FileModel *file =
      file_model_new(arena, STR(""), &parsed, summary_make(arena, STR(""), &parsed, record_nothing),
                     NULL, &(RangeVec){0});
  VEC_PUSH(arena, &file->included, (Included){self->file->summary});
  VEC_EACH (const Included, included, &self->file->included)
    VEC_PUSH(arena, &file->included, *included);
  return routine_make(file, outline_make(arena, source), 0);
}

RoutineVec routines_named(Divergence *self, Str name) {
  enum { MOST_OVERLOADS = 6 };
  const RoutineVec *known = map_get(&self->by_name, name);
  if (known) return *known;
  const Source *source = self->file->source;
  RoutineVec *routines = ARENA_NEW(self->arena, RoutineVec);
  map_put(self->arena, &self->by_name, name, routines);
  EACH_USE (use, source, name) {
    uint32_t node = node_of(source, use);
    if (routines->len == MOST_OVERLOADS) break;
    if (node_name(source, node) != use || is_preceded_by(source, use, TOK_TILDE) ||
        parsed_file_is_off_limits(&self->file->parsed, source->tokens[use].start))
      continue;
    Routine *routine = routine_of_node(self, node);
    if (routine) VEC_PUSH(self->arena, routines, routine);
  }
  StrVec texts = header_definitions_of(self->file, name);
  VEC_EACH (const Str, text, &texts) {
    if (routines->len == MOST_OVERLOADS ||
        !divergence_spend(self, 16 * text->len + 4 * self->file->included.len + sizeof(Source)))
      break;
    Routine *routine = routine_of_text(self, *text);
    if (routine && routine->name && !is_preceded_by(routine->source, routine->name, TOK_TILDE))
      VEC_PUSH(self->arena, routines, routine);
  }
  return *routines;
}

TokenId arguments_open(const Source *source, TokenId name) {
  TokenId after_template = template_skip(source, name + 1);
  TokenId after = after_template ? after_template : name + 1;
  if (token_is_identifier(source, after)) after++;
  return token_kind(source, after) == TOK_LPAREN && token_partner(source, after) ? after : 0;
}

Routine *routine_called(Divergence *self, const Routine *caller, TokenId name) {
  const Source *source = caller->source;
  if (!token_is_identifier(source, name) || local_declaration_of(caller->file, name)) return NULL;
  TokenId open = arguments_open(source, name);
  size_t count = open ? split_at_commas(self->arena, source, span_inside(source, open)).len : 0;
  RoutineVec routines = routines_named(self, token_text(source, name));
  Routine *nearest = NULL;
  VEC_EACH (Routine *const, each, &routines) {
    Routine *routine = *each;
    if (routine == caller || routine->is_kernel || (!open && !routine->is_macro) ||
        routine->parameters.len < count)
      continue;
    if (!nearest || routine->parameters.len < nearest->parameters.len) nearest = routine;
  }
  return nearest;
}

const Map *names_reaching(Divergence *self, Reach reach) {
  if (!self->reaches[reach].len) self->reaches[reach] = names_that_reach(self->file, SEEDS[reach]);
  return &self->reaches[reach];
}

static int compare_tokens(const void *left, const void *right) {
  return compare_sizes(*(const TokenId *)left, *(const TokenId *)right);
}

bool is_ptx_barrier(const FileModel *file, TokenId id) {
  if (token_kind(file->source, id) != TOK_STRING) return false;
  Str text = token_text(file->source, id);
  return (str_contains(text, STR("bar.sync 0;")) || str_contains(text, STR("barrier.sync 0;"))) &&
         is_compiled_use(&file->parsed, id);
}

bool may_have_device_code(const FileModel *file) {
  const Source *source = file->source;
  return file->summary->uses_gpu || file->kind == FILE_DEVICE_UNIT ||
         file->kind == FILE_DEVICE_HEADER || source_first_use(source, STR("threadIdx")) ||
         source_first_use(source, STR("atomicCAS")) || source_first_use(source, STR("atomicExch"));
}

static bool is_device_use(Divergence *self, TokenId use) {
  return is_compiled_use(&self->file->parsed, use) &&
         (token_in_directive(self->file->source, use) || in_device_code(self->file, use)) &&
         routine_around(self, use);
}

static TokenVec find_uses(Divergence *self, Reach reach) {
  const Source *source = self->file->source;
  TokenVec uses = {0};
  if (!may_have_device_code(self->file)) return uses;
  VEC_EACH (const MapEntry, name, names_reaching(self, reach))
    EACH_USE (use, source, name->key)
      if (is_device_use(self, use)) VEC_PUSH(self->arena, &uses, use);
  if (reach == REACHES_WAIT)
    EACH_USE (use, source, STR("for"))
      if (match_sequence(source, use, "for ( ;") && is_device_use(self, use))
        VEC_PUSH(self->arena, &uses, use);
  if (reach == REACHES_BARRIER)
    VEC_EACH (const TokenId, string, &source->strings)
      if (is_ptx_barrier(self->file, *string) && is_device_use(self, *string))
        VEC_PUSH(self->arena, &uses, *string);
  VEC_SORT(&uses, compare_tokens);
  return uses;
}

TokenVec uses_reaching(Divergence *self, Reach reach) {
  if (!self->has_uses[reach]) self->uses[reach] = find_uses(self, reach);
  self->has_uses[reach] = true;
  return self->uses[reach];
}
