#include "model/unknown_specifiers.h"

#include "model/lookup.h"

bool has_unknown_specifier(FileModel *file, const Function *function) {
  const Source *source = file->source;
  for (TokenId at = function->tokens.first; at + 1 < function->name; at++) {
    Str word = token_text(source, at);
    if (token_is_identifier(source, at) && word.len > 2 && is_all_capitals(word) &&
        !lookup_declared(file, word).len)
      return true;
  }
  return false;
}
