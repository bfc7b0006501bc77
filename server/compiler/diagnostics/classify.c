#include "compiler/diagnostics/classify.h"

/* The first row that fits counts. */
static const struct {
  const char *start, *part, *end;
  MessageKind kind;
} WORDINGS[] = {
    {"", "", "' file not found", MESSAGE_FILE_NOT_FOUND},
    {"'", "' file not found", "", MESSAGE_FILE_NOT_FOUND}, /* with advice after it */
    {"#include nested too deeply", "", "", MESSAGE_INCLUDE_TOO_DEEP},
    {"too many errors", "", "", MESSAGE_TOO_MANY_ERRORS},
    {"unsupported HIP gpu architecture", "", "", MESSAGE_UNKNOWN_GPU},
    {"invalid target ID", "", "", MESSAGE_UNKNOWN_GPU},
    {"use of undeclared identifier", "", "", MESSAGE_UNDECLARED},
    {"unknown type name", "", "", MESSAGE_UNDECLARED},
    {"call to undeclared function", "", "", MESSAGE_UNDECLARED},
    {"implicit declaration of function", "", "", MESSAGE_UNDECLARED},
    {"no member named", "", "", MESSAGE_NO_MEMBER},
    {"no template named", "", "", MESSAGE_NO_TYPE},
    {"no type named", "", "", MESSAGE_NO_TYPE},
    /* The target is 'T *', or 'Alias' (aka 'T *'). */
    {"cannot initialize", "*' ", "'void *'", MESSAGE_VOID_POINTER},
    {"cannot initialize", "*') ", "'void *'", MESSAGE_VOID_POINTER},
    {"assigning to", "*' ", "'void *'", MESSAGE_VOID_POINTER},
    {"assigning to", "*') ", "'void *'", MESSAGE_VOID_POINTER},
    {"", "name prefixed by the template keyword", "", MESSAGE_TEMPLATE_KEYWORD},
    {"duplicate case value", "", "", MESSAGE_DUPLICATE_CASE},
    {"redefinition of", "", "", MESSAGE_REDEFINITION},
    {"class member cannot be redeclared", "", "", MESSAGE_REDEFINITION},
    {"constructor cannot be redeclared", "", "", MESSAGE_REDEFINITION},
    {"functions that differ only", "", "", MESSAGE_REDEFINITION},
    {"", "'nodiscard' attribute", "", MESSAGE_IGNORED_RESULT},

    {"in file included from", "", "", MESSAGE_INCLUDED_FROM},
    {"expanded from", "", "", MESSAGE_EXPANDED_FROM},
    {"", "requested here", "", MESSAGE_INSTANTIATION},
    {"in ", "", "here", MESSAGE_REQUIRED_HERE},
    {"while ", "", "here", MESSAGE_REQUIRED_HERE},
    {"candidate", "", "", MESSAGE_CANDIDATE},
    {"previous", "", "", MESSAGE_PREVIOUS},
};

static MessageKind kind_of(Str text) {
  for (size_t i = 0; i < COUNT_OF(WORDINGS); i++)
    if (str_starts_with(text, str_from(WORDINGS[i].start)) &&
        str_ends_with(text, str_from(WORDINGS[i].end)) &&
        str_contains(text, str_from(WORDINGS[i].part)))
      return WORDINGS[i].kind;
  return MESSAGE_OTHER;
}

/* The text in the `index`th pair of single quotes; else empty. */
static Str quoted_part(Str text, size_t index) {
  for (size_t i = 0; i < 2 * index + 1; i++) str_cut(&text, '\'');
  return str_find_char(text, '\'') == STR_NPOS ? STR("") : str_cut(&text, '\'');
}

Classification classify_message(Str text) {
  Classification self = {kind_of(text), STR(""), STR(""), str_contains(text, STR("did you mean"))};
  switch (self.kind) {
  case MESSAGE_FILE_NOT_FOUND:
  case MESSAGE_UNDECLARED:
  case MESSAGE_NO_TYPE: self.name = quoted_part(text, 0); break;
  case MESSAGE_NO_MEMBER:
    self.name = quoted_part(text, 0);
    self.type = quoted_part(text, 1);
    break;
  case MESSAGE_VOID_POINTER: self.type = quoted_part(text, 0); break;
  default: break;
  }
  return self;
}
