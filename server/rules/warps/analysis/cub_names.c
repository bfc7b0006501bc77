#include "rules/warps/analysis/cub_names.h"

#include "model/lookup.h"
#include "model/name_owner.h"
#include "rules/warps/flow/call_graph.h"
#include "syntax/match.h"

#define USING_RECORD "wave-size using"

static bool is_cub(Str name) { return str_in(name, "cub hipcub CUB_NS_QUALIFIER"); }

static bool is_in_using(const Source *source, TokenId name) {
  return qualifier_of(source, name) && is_followed_by(source, name, TOK_SEMICOLON) &&
         follows_keyword(source, qualified_start(source, name), KW_USING);
}

bool brings_from_cub(const Source *source, TokenId name) {
  return is_in_using(source, name) && is_cub(token_text(source, qualifier_of(source, name)));
}

void cub_names_record(SummaryWriter *writer) {
  static const Str NAMESPACES[] = {STR_INIT("cub"), STR_INIT("hipcub")};
  const Source *source = writer->parsed->source;
  for (size_t i = 0; i < COUNT_OF(NAMESPACES); i++)
    EACH_USE (use, source, NAMESPACES[i]) {
      TokenId name = name_after_scope(source, use);
      if (name && brings_from_cub(source, name))
        summary_record(writer, DECLARED_BY_RULE, STR(USING_RECORD), token_text(source, name), name);
    }
}

bool borrows_from_cub(FileModel *file) { return lookup_declared(file, STR(USING_RECORD)).len > 0; }

static bool is_borrowed(FileModel *file, Str name) {
  VisibleVec records = lookup_declared(file, STR(USING_RECORD));
  VEC_EACH (const Visible, seen, &records)
    if (str_eq(seen->declared->value, name)) return true;
  return false;
}

bool is_cub_name(FileModel *file, TokenId name) {
  const Source *source = file->source;
  if (!is_compiled_use(&file->parsed, name) || is_member_access(source, name)) return false;
  TokenId qualifier = qualifier_of(source, name);
  if (qualifier)
    return is_cub(namespace_named(file, qualifier)) ||
           macro_mentions(file, token_text(source, qualifier), "cub hipcub");
  if (is_borrowed(file, token_text(source, name))) return !local_declaration_of(file, name);
  return (uses_namespace(file, STR("cub")) || uses_namespace(file, STR("hipcub"))) &&
         !is_own_name(file, name);
}
