/* The project declares a type by a name that HIP's headers give to an alias. */
#include "compiler/repairs/language/language.h"
#include "edits/fix_builder.h"
#include "model/spelled_types.h"

/* Code that sees no HIP header must get HIP's type too, or its functions would not link. */
static bool replace_forward_declaration(CompilerError *self, SourceToken name) {
  const Source *source = name.source;
  Span statement = {name.id - 1, name.id + 2};
  if (!follows_keyword(source, name.id, KW_RECORD) ||
      !is_followed_by(source, name.id, TOK_SEMICOLON) ||
      !vector_length(token_text(source, name.id), NULL))
    return false;
  if (can_keep_for_nvidia(source, statement) && !source->tokens[name.id].parent) {
    offer_repair(self, FIX_SAFE, STR("Include HIP's vector types instead"));
    repair_surround(self, span_beside(name, statement.first, statement.end),
                    STR("#if defined(__HIPCC__) || defined(__HIP_PLATFORM_AMD__)\n"
                        "#include <hip/hip_vector_types.h>\n#else"),
                    STR("#endif"));
  }
  compiler_error_explain(self, "vector-type",
                         "In HIP, this name is an alias of a class template, so it cannot be "
                         "declared ahead. Include <hip/hip_vector_types.h>.");
  return true;
}

/* An alias is no part of a linker's symbols, so files that do not rename it still agree. */
static bool rename_alias(CompilerError *self, SourceToken name) {
  const Source *source = name.source;
  Str text = token_text(source, name.id);
  Span statement = statement_around(source, name.id);
  bool is_alias =
      find_keyword(source, statement, KW_TYPEDEF) || follows_keyword(source, name.id, KW_USING);
  if (!is_alias || !str_in(text, "uchar ullong")) return false;
  if (!token_in_directive(source, name.id)) {
    offer_repair(self, FIX_SAFE, STR("Rename the project's type for HIP's compiler"));
    /* HIP must have declared its own before the macro. No #include can stand in `extern "C"`. */
    const char *runtime = source->tokens[name.id].parent ? "" : "#include <hip/hip_runtime.h>\n";
    uint32_t start = source->tokens[statement.first].start, line = line_start(source->text, start);
    bool begins_line = str_trim(str_slice(source->text, line, start)).len == 0;
    repair_insert(self, name.file, begins_line ? line : start,
                  str_format(self->unit->arena,
                             "%s#ifdef __HIPCC__\n%s#define %.*s project_%.*s\n#endif\n",
                             begins_line ? "" : "\n", runtime, STR_ARG(text), STR_ARG(text)));
  }
  compiler_error_explain(self, "taken-name",
                         "HIP's runtime header declares %.*s too. Rename the project's type.",
                         STR_ARG(text));
  return true;
}

bool repair_type_clash(CompilerError *self) {
  const CompilerMessage *other = error_note(self, MESSAGE_PREVIOUS);
  if (!other) other = error_note(self, MESSAGE_DECLARED_HERE);
  if (!other || !(error_is(self, MESSAGE_ALIAS_CLASH) || error_is(self, MESSAGE_REDEFINITION)))
    return false;
  const CompilerMessage *own = &self->diagnostic->message;
  if (is_hip_implementation_header(own->place.file))
    own = other;
  else if (!is_hip_implementation_header(other->place.file))
    return false;
  SourceToken name = token_spelled_at(self, own->place);
  return name.id && (replace_forward_declaration(self, name) || rename_alias(self, name));
}
