/* `__align__` in a file for the host compiler. CUDA's headers define it there, and HIP's do not. */
#include "base/lines.h"
#include "compiler/repairs/language/language.h"

static void write_out(CompilerError *self, SourceToken name) {
  const Source *source = name.source;
  bool is_cxx = self->unit->dialect == DIALECT_CXX &&
                file_kind(name.file->path) == FILE_HOST_UNIT; /* C may read a header too */
  if (is_cxx && follows_keyword(source, name.id, KW_RECORD)) {
    repair_replace(self, name.file, token_range(source, name.id), STR("alignas"));
    return;
  }
  repair_replace(self, name.file, token_range(source, name.id), STR("__attribute__((aligned"));
  repair_insert(self, name.file, source->tokens[token_partner(source, name.id + 1)].end, STR("))"));
}

/* The errors that follow from it are of many kinds, so any on its line counts. */
bool repair_host_align(CompilerError *self) {
  Str name = STR("__align__");
  if (self->unit->dialect == DIALECT_GPU) return false;
  SourceTokenVec tokens = error_tokens(self);
  VEC_EACH (const SourceToken, token, &tokens) {
    const Source *source = token->source;
    uint32_t line = lines_find(&token->file->lines, source->tokens[token->id].start);
    EACH_USE (use, source, name) {
      if (lines_find(&token->file->lines, source->tokens[use].start) != line ||
          !call_open(source, use) || macro_definer(self->unit, name))
        continue;
      if (!self->repair) offer_repair(self, FIX_SAFE, STR("Write out the alignment"));
      write_out(self, token_beside(*token, use));
    }
    if (self->repair)
      return explain_strictness(self, "HIP defines __align__ only for its own compiler. Write "
                                      "alignas or __attribute__((aligned(n))).");
  }
  return false;
}
