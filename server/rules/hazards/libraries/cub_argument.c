/* Arguments of CUB's device-wide algorithms that rocPRIM takes differently. */
#include "rules/flow/alignment.h"
#include "rules/flow/expressions.h"
#include "rules/flow/toolkit_uses.h"

#define ALGORITHMS                                                                                 \
  "DeviceScan DeviceRadixSort DeviceReduce DeviceSelect DevicePartition DeviceRunLengthEncode "    \
  "DeviceMergeSort DeviceSegmentedRadixSort DeviceHistogram"

static const FlowWatch WATCH = {"cub-argument", ALGORITHMS, REACH_HEADERS};

/* The widest access that rocPRIM makes to its storage. */
enum { STORAGE_ALIGNMENT = 16, BITS_PER_BYTE = 8 };

/* Of a pointer, or of the `cub::DoubleBuffer<Key>` that a local is. */
static Type key_type(FlowSpan keys, bool *is_double_buffer) {
  Type type = flow_type(keys);
  *is_double_buffer = str_is(type.name, "DoubleBuffer");
  if (!*is_double_buffer) return type.pointers == 1 ? (Type){type.name} : (Type){0};
  const Source *source = keys.file->source;
  TokenId last = flow_declaration(keys.file, keys.span.first);
  last -= last ? 1 + is_preceded_by(source, last, TOK_AMP) : 0;
  TokenId less = template_start(source, last);
  return less ? parameter_type(keys.file->model, (Span){less + 1, last}) : (Type){0};
}

/* rocPRIM masks the keys with `(1 << end_bit) - 1`, which overflows at their full width. */
static Finding *check_bits(FlowSpan method, const FlowCall *call) {
  bool is_double_buffer;
  Type key = key_type(flow_argument(call, 2), &is_double_buffer);
  size_t arrays = str_starts_with(flow_text(method), STR("SortPairs")) ? 2 : 1;
  size_t index = 3 + (is_double_buffer ? arrays : 2 * arrays);
  FlowSpan begin = flow_argument(call, index), end = flow_argument(call, index + 1);
  Value first = flow_number(begin), last = flow_number(end);
  Rank rank = type_rank(key);
  unsigned width = BITS_PER_BYTE * type_size(key);
  /* No key is wider than 64 bits, and one narrower than an int is promoted. */
  bool is_full = rank ? rank < RANK_FLOAT && width >= 32 &&
                            (!end.file || (last.is_known && last.number == width))
                      : last.is_known && last.number == 64;
  if (!first.is_known || first.number <= 0 || !is_full) return NULL;
  return flow_report(begin, "rocPRIM can lose and misorder keys when a sort starts above bit 0 and "
                            "ends at the key's last bit. Sort from bit 0, or shift the keys down");
}

static Finding *check_storage(const FlowCall *call) {
  FlowSpan argument = flow_argument(call, 0), storage = flow_value(argument);
  if (!storage.file) return NULL;
  const Source *source = storage.file->source;
  TokenId plus = main_operator(storage.file->model, storage.span), last = span_last(storage.span);
  Span base = {storage.span.first, plus}, offset = {plus + 1, storage.span.end};
  if (token_kind(source, base.first) == TOK_AMP && token_kind(source, last) == TOK_RBRACKET) {
    base = (Span){base.first + 1, token_partner(source, last)};
    offset = span_inside(source, base.end);
  } else if (token_kind(source, plus) != TOK_PLUS) {
    return NULL;
  }
  Type type = flow_type(flow_span(storage, base));
  unsigned element = type.pointers == 1 ? type_size((Type){type.name}) : 0;
  Alignment alignment = flow_alignment(flow_span(storage, offset));
  /* A bare count of bytes may have been rounded elsewhere. */
  bool is_bare = element * alignment.multiple == 1 && !alignment.is_rounded;
  if (!element || alignment.is_opaque || is_bare ||
      element * alignment.multiple >= STORAGE_ALIGNMENT)
    return NULL;
  return flow_report(argument,
                     "This temporary storage may be aligned to only %llu bytes. CUB aligns it "
                     "itself, but rocPRIM does not, and can give wrong results. Round the offset "
                     "up to a multiple of 256",
                     (unsigned long long)element * alignment.multiple);
}

static Finding *check_algorithm(FlowSpan name) {
  FlowSpan method = flow_token(name, name_after_scope(name.file->source, name.span.first));
  FlowCall call = flow_call(method);
  if (call.arguments.len < 4) return NULL;
  Finding *finding = str_is(flow_text(name), "DeviceRadixSort") ? check_bits(method, &call) : NULL;
  return finding ? finding : check_storage(&call);
}

static void check(RuleContext *cx) { flow_watch_check(cx, &WATCH, check_algorithm); }
static void record(SummaryWriter *writer) { flow_watch_record(writer, &WATCH); }

const Rule rule_cub_argument = {
    .code = "cub-argument", .check = check, .trigger_words = ALGORITHMS, .add_to_summary = record};
