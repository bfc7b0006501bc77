#include "rules/flow/flow.h"

enum { MOST_STEPS = 4000, MOST_FILES = 24 };

static FlowFile *new_file(Flow *self, FileModel *model) {
  FlowFile *file = ARENA_NEW(self->arena, FlowFile);
  *file = (FlowFile){self, model, model->source};
  return file;
}

Flow *flow_of(RuleContext *cx) {
  if (cx->flow) return cx->flow;
  Flow *self = cx->flow = ARENA_NEW(cx->arena, Flow);
  *self = (Flow){cx, cx->arena};
  self->file = new_file(self, cx->file);
  return self;
}

FlowSpan flow_start(RuleContext *cx, TokenId id, FlowReach reach) {
  Flow *self = flow_of(cx);
  self->steps_left = MOST_STEPS;
  self->reach = reach;
  return (FlowSpan){self->file, span_of(id)};
}

FlowSpan flow_root(FlowSpan code) {
  while (code.frame) code = code.frame->call;
  return code;
}

static void record_nothing(SummaryWriter *writer) { (void)writer; }

FlowFile *flow_file_of_text(Flow *self, Str text) {
  FlowFile *known = map_get(&self->by_text, text);
  if (known) return known;
  Arena *arena = self->arena;
  const FileModel *analysed = self->cx->file;
  ParsedFile parsed = parsed_file_make(arena, source_parse(arena, text), analysed->options);
  const FileSummary *summary = summary_make(arena, STR(""), &parsed, record_nothing);
  FileModel *model = file_model_new(arena, STR(""), &parsed, summary, NULL, &(RangeVec){0});
  VEC_PUSH(arena, &model->included, (Included){analysed->summary});
  VEC_EACH (const Included, header, &analysed->included) VEC_PUSH(arena, &model->included, *header);
  FlowFile *file = new_file(self, model);
  map_put(arena, &self->by_text, text, file);
  return file;
}

FlowFile *flow_header(Flow *self, const FileSummary *header) {
  const Index *index = self->cx->file->index;
  FlowFile *file = map_get(&self->by_path, header->path);
  if (file || !index || !index->text_of) return file;
  file = flow_file_of_text(self, index->text_of(index->self, self->arena, header->path));
  map_put(self->arena, &self->by_path, header->path, file);
  return file;
}

FlowFileVec flow_files_with(Flow *self, Str word) {
  const Index *index = self->cx->file->index;
  FlowFileVec *files = map_get(&self->by_word, word);
  if (files) return *files;
  files = ARENA_NEW(self->arena, FlowFileVec);
  map_put(self->arena, &self->by_word, word, files);
  StrVec texts =
      index ? index->files_with(index->self, self->arena, word, self->cx->path) : (StrVec){0};
  for (size_t i = 0; texts.len <= MOST_FILES && i < texts.len; i++) {
    FlowFile *file = flow_file_of_text(self, texts.items[i]);
    VEC_PUSH(self->arena, files, file);
  }
  return *files;
}

TokenVec flow_name_uses(FlowFile *file, Str name) {
  if (!source_first_use(file->source, name)) return (TokenVec){0};
  Arena *arena = file->flow->arena;
  void **slot = map_slot(arena, &file->uses, name);
  if (*slot) return *(TokenVec *)*slot;
  TokenVec *uses = *slot = ARENA_NEW(arena, TokenVec);
  EACH_USE (use, file->source, name) VEC_PUSH(arena, uses, use);
  return *uses;
}

static int compare_tokens(const void *a, const void *b) {
  return compare_sizes(*(const TokenId *)a, *(const TokenId *)b);
}

size_t tokens_before(const TokenVec *tokens, TokenId id) {
  return VEC_COUNT_BELOW(tokens, &id, compare_tokens);
}

bool flow_is_live(const FlowFile *file, TokenId id) {
  if (file->source->branches.len < 2) return true;
  const VendorBranch *branch = vendor_branch_of(&file->model->parsed, id);
  return !branch->is_for_nvidia && !branch->is_disabled && !branch->is_generated;
}

Finding *flow_report(FlowSpan place, const char *format, ...) {
  Flow *self = place.file->flow;
  if (!flow_step(self)) return NULL;
  if (self->is_trial) return ARENA_NEW(self->arena, Finding);
  FlowSpan root = flow_root(place);
  if (root.file != self->file) return NULL;
  const Source *source = root.file->source;
  Range range = place.frame ? token_range(source, root.span.first) : span_range(source, root.span);
  if (!map_add(self->arena, &self->reported,
               str_format(self->arena, "%s %u", self->cx->rule->code, range.start)))
    return NULL;

  va_list arguments;
  va_start(arguments, format);
  Str message = str_vformat(self->arena, format, arguments);
  va_end(arguments);
  if (place.frame)
    message = str_format(self->arena, "In %.*s: %s", STR_ARG(str_range(source->text, range)),
                         message.ptr);
  return report_text(self->cx, SEVERITY_WARNING, range, message);
}
