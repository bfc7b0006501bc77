/* CUB's warp primitives, whose default width in hipCUB is the wavefront's. */
#include "rules/warps/analysis/cub_names.h"
#include "rules/warps/analysis/warp_uses.h"

typedef struct {
  Str name;
  size_t width;          /* the index of that template argument */
  const char *algorithm; /* the default of the argument before it, if it has one */
} Primitive;

static const Primitive PRIMITIVES[] = {
    {STR_INIT("WarpReduce"), 1},
    {STR_INIT("WarpScan"), 1},
    {STR_INIT("WarpExchange"), 2},
    {STR_INIT("WarpMergeSort"), 2},
    {STR_INIT("WarpLoad"), 3, "WARP_LOAD_DIRECT"},
    {STR_INIT("WarpStore"), 3, "WARP_STORE_DIRECT"},
};

static const struct {
  Str name, kept;
  const char *piece;
} QUERIES[] = {
    {STR_INIT("LaneId"), STR_INIT("hipls_lane_id"), "warp_lane"},
    {STR_INIT("LaneMaskLt"), STR_INIT("hipls_lanemask_lt"), "warp_lanemask"},
    {STR_INIT("LaneMaskLe"), STR_INIT("hipls_lanemask_le"), "warp_lanemask"},
    {STR_INIT("LaneMaskGt"), STR_INIT("hipls_lanemask_gt"), "warp_lanemask"},
    {STR_INIT("LaneMaskGe"), STR_INIT("hipls_lanemask_ge"), "warp_lanemask"},
    {STR_INIT("WarpId"), STR_INIT("hipls_warp_id"), "warp_cub"},
    {STR_INIT("WarpMask"), STR_INIT("hipls_warp_mask"), "warp_cub"},
    {STR_INIT("WARP_ANY"), STR_INIT("hipls_warp_any"), "warp_cub"},
    {STR_INIT("WARP_ALL"), STR_INIT("hipls_warp_all"), "warp_cub"},
    {STR_INIT("WARP_BALLOT"), STR_INIT("hipls_warp_ballot"), "warp_cub"},
};

static WarpUse *add(WarpUses *warp_uses, TokenId name, const char *problem) {
  RuleContext *cx = warp_uses->cx;
  WarpUse *warp_use = warp_uses_add(warp_uses, WARP_USE_LIBRARY, span_of(name));
  warp_use->message =
      str_format(cx->arena, "%.*s %s", STR_ARG(token_text(cx->source, name)), problem);
  call_graph_mark(&warp_uses->graph, warp_use->node, TRAIT_SENSITIVE);
  return warp_use;
}

static void add_primitive(WarpUses *warp_uses, const Primitive *primitive, TokenId name) {
  RuleContext *cx = warp_uses->cx;
  const Source *source = cx->source;
  TokenId after = template_skip(source, name + 1);
  if (!after || !is_cub_name(cx->file, name)) return;
  Range closer = token_range(source, after - 1);
  /* Of `>>`, the second is this template's if an argument opened the first. */
  int depth = 0;
  size_t count = 1;
  for (TokenId at = name + 2; at < after - 1; at = token_skip(source, at)) {
    TokenKind kind = token_kind(source, at);
    depth += (kind == TOK_LT) - (kind == TOK_GT) - 2 * (kind == TOK_SHR);
    count += kind == TOK_COMMA && depth == 0;
  }
  if (count > primitive->width) return;
  uint32_t end = depth ? closer.start + 1 : source->tokens[after - 2].end;
  WarpUse *warp_use = add(
      warp_uses, name, "spans a wavefront of up to 64 lanes in hipCUB, whereas it spans 32 in CUB");
  warp_use->keep = (LaneEdit){{end, end}, STR(", 32")};
  if (count < primitive->width && primitive->algorithm)
    warp_use->keep.text = str_format(cx->arena, ", hipcub::%s, 32", primitive->algorithm);
}

void find_cub_uses(WarpUses *self) {
  RuleContext *cx = self->cx;
  const Source *source = cx->source;
  for (size_t i = 0; i < COUNT_OF(PRIMITIVES); i++)
    EACH_USE (use, source, PRIMITIVES[i].name) add_primitive(self, &PRIMITIVES[i], use);
  for (size_t i = 0; i < COUNT_OF(QUERIES); i++)
    EACH_USE (use, source, QUERIES[i].name) {
      if (!call_open(source, use) || !is_cub_name(cx->file, use)) continue;
      Span whole = {qualified_start(source, use), use + 1};
      if (!self->is_hip) claim_span(cx, whole);
      add(self, use, "counts up to 64 lanes in hipCUB, whereas it counts 32 in CUB")->keep =
          (LaneEdit){span_range(source, whole), QUERIES[i].kept, QUERIES[i].piece};
    }
  EACH_USE (use, source, STR("CUB_PTX_WARP_THREADS")) {
    if (!is_compiled_use(&cx->file->parsed, use) || !is_toolkit_use(cx, use)) continue;
    claim(cx, use);
    WarpUse *warp_use = add(self, use, "is 32 in CUB, but its hipCUB equivalent can be 64");
    warp_use->keep = (LaneEdit){token_range(source, use), STR("HIPLS_WARP_SIZE"), "warp_size"};
    warp_use->cannot_follow = true;
  }
}
