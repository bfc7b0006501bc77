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
    {"variable '", "' is used uninitialized whenever", "", MESSAGE_SOMETIMES_UNSET},
    {"", "'nodiscard' attribute", "", MESSAGE_IGNORED_RESULT},

    {"no matching function for call to", "", "", MESSAGE_NO_MATCHING_CALL},
    {"no matching member function for call to", "", "", MESSAGE_NO_MATCHING_CALL},
    {"call to '", "", "' is ambiguous", MESSAGE_AMBIGUOUS_CALL},
    {"call to member function '", "", "' is ambiguous", MESSAGE_AMBIGUOUS_CALL},
    {"reference to '", "", "' is ambiguous", MESSAGE_AMBIGUOUS_NAME},
    {"implicit instantiation of undefined template", "", "", MESSAGE_UNDEFINED_TEMPLATE},
    {"cannot initialize", "value of type '", "", MESSAGE_BAD_CONVERSION},
    {"assigning to '", "", "", MESSAGE_BAD_CONVERSION},
    {"incompatible pointer t", "", "", MESSAGE_BAD_CONVERSION},
    {"incompatible integer to pointer", "", "", MESSAGE_BAD_CONVERSION},
    {"", "cannot bind to a value of unrelated type", "", MESSAGE_BAD_CONVERSION},
    {"static_cast from '", "", "is not allowed", MESSAGE_BAD_CONVERSION},
    {"invalid operands to binary expression", "", "", MESSAGE_BAD_OPERANDS},
    {"comparison between pointer and integer", "", "", MESSAGE_BAD_OPERANDS},
    {"ordered comparison between pointer and", "", "", MESSAGE_BAD_OPERANDS},
    {"array subscript is not an integer", "", "", MESSAGE_BAD_SUBSCRIPT},
    {"arithmetic on", "to void", "", MESSAGE_VOID_ARITHMETIC},
    {"cast from pointer to smaller type", "", "", MESSAGE_TRUNCATED_POINTER},

    {"", "cannot be narrowed", "in initializer list", MESSAGE_NARROWING},
    {"constant expression evaluates to", "cannot be narrowed", "", MESSAGE_NARROWING},
    {"use 'template' keyword", "", "", MESSAGE_MISSING_TEMPLATE},
    {"missing 'template' keyword", "", "", MESSAGE_MISSING_TEMPLATE},
    {"missing 'typename'", "", "", MESSAGE_MISSING_TYPENAME},
    {"", "", "did you forget 'typename'?", MESSAGE_MISSING_TYPENAME},
    {"explicit qualification required to use member", "", "", MESSAGE_DEPENDENT_BASE},
    {"initialization is not supported for __shared__", "", "", MESSAGE_SHARED_INITIALIZER},
    {"__shared__ variable", "", "cannot be 'extern'", MESSAGE_EXTERN_SHARED},
    {"__constant__", "not allowed on non-static local", "", MESSAGE_DEVICE_LOCAL},
    {"", " cannot overload __", "", MESSAGE_OTHER_SPACE},
    {"reference to __", "__ function '", "", MESSAGE_WRONG_SIDE},
    {"call to function '", "neither visible in the template", "", MESSAGE_DECLARED_TOO_LATE},
    {"'operator", "cannot be the name of a variable", "", MESSAGE_OPERATOR_AS_DATA},
    {"an attribute list cannot appear here", "", "", MESSAGE_MISPLACED_ATTRIBUTE},
    {"misplaced attributes", "", "", MESSAGE_MISPLACED_ATTRIBUTE},
    {"'alignas'", "cannot be applied to types", "", MESSAGE_MISPLACED_ATTRIBUTE},
    {"restrict requires a pointer", "", "", MESSAGE_MISPLACED_RESTRICT},
    {"definition of builtin function", "", "", MESSAGE_BUILTIN},
    {"cannot redeclare builtin function", "", "", MESSAGE_BUILTIN},
    {"'", "' is a builtin with type", "", MESSAGE_BUILTIN},
    {"extra qualification on member", "", "", MESSAGE_EXTRA_QUALIFICATION},
    {"cannot jump from switch statement", "", "", MESSAGE_JUMP_TO_CASE},
    {"cannot jump from this goto statement", "", "", MESSAGE_JUMP_TO_LABEL},
    {"anonymous non-C-compatible type given name", "", "", MESSAGE_UNNAMED_RECORD},
    {"expected a for, while, or do-while loop", "unroll", "", MESSAGE_BAD_UNROLL},
    {"", " directives '#pragma ", "unroll'", MESSAGE_BAD_UNROLL},
    {"", " directives '#pragma ", ")'", MESSAGE_BAD_UNROLL},
    {"expected expression", "", "", MESSAGE_EXPECTED_CODE},
    {"expected statement", "", "", MESSAGE_EXPECTED_CODE},
    {"expression is not an integral constant", "", "", MESSAGE_NOT_CONSTANT},
    {"invalid value '", "", "must be positive", MESSAGE_NOT_CONSTANT},
    {"no matching constructor for initialization of", "", "", MESSAGE_NO_CONSTRUCTOR},
    {"initialization of non-aggregate type", "designated", "", MESSAGE_NO_CONSTRUCTOR},
    {"chosen constructor is explicit", "", "", MESSAGE_EXPLICIT_CONSTRUCTOR},
    {"no viable conversion from", "", "", MESSAGE_NO_CONVERSION},
    {"cannot decompose class type", "", "anonymous union member", MESSAGE_UNION_BINDING},
    {"cannot bind class type", "", "anonymous union member", MESSAGE_UNION_BINDING},
    {"definition of type", "conflicts with type", "", MESSAGE_ALIAS_CLASH},
    {"type", " redefinition with different types", "", MESSAGE_ALIAS_CLASH},

    {"in file included from", "", "", MESSAGE_INCLUDED_FROM},
    {"expanded from", "", "", MESSAGE_EXPANDED_FROM},
    {"", "requested here", "", MESSAGE_INSTANTIATION},
    {"in ", "", "here", MESSAGE_REQUIRED_HERE},
    {"while ", "", "here", MESSAGE_REQUIRED_HERE},
    {"candidate", "", "", MESSAGE_CANDIDATE},
    {"previous", "", "", MESSAGE_PREVIOUS},
    {"conflicting __device__ function declared here", "", "", MESSAGE_PREVIOUS},
    {"member declaration nearly matches", "", "", MESSAGE_NEAR_MATCH},
    {"hidden overloaded virtual function", "", "declared here", MESSAGE_NEAR_MATCH},
    {"", "", "declared here", MESSAGE_DECLARED_HERE},
    {"jump bypasses variable initialization", "", "", MESSAGE_BYPASSED},
    {"type is given name", "", "", MESSAGE_TYPEDEF_NAME},
    {"use of 'this' pointer is only allowed", "", "", MESSAGE_USES_THIS},
    {"initialize the variable", "", "", MESSAGE_INITIALIZE},
    {"called by", "", "", MESSAGE_CALLED_BY},
};

static const struct {
  const char *part;
  Rejection rejection;
} REJECTIONS[] = {
    {"call to __device__ function from __host__", REJECTED_DEVICE_ONLY},
    {"call to __host__ function from __", REJECTED_HOST_ONLY},
    {"target attributes do not match", REJECTED_OTHER_SPACE},
    {"but method is not marked const", REJECTED_NOT_CONST},
    {"invalid explicitly-specified argument", REJECTED_TEMPLATE_ARGUMENT},
    {"cannot convert initializer list argument to", REJECTED_LIST},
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

/* Takes the next 'Type' or 'Alias' (aka 'Type') off `text`. */
static TypeName cut_type(Str *text) {
  str_cut(text, '\'');
  Str written = str_cut(text, '\''), canonical = written;
  if (str_starts_with(*text, STR(" (aka '"))) {
    str_cut(text, '\'');
    canonical = str_cut(text, '\'');
  }
  if (str_starts_with(canonical, STR("struct "))) str_cut(&canonical, ' ');
  if (str_ends_with(canonical, STR("*const"))) canonical.len -= STR("const").len;
  return (TypeName){written, canonical};
}

/* Most errors name a conversion's target first. */
static void read_types(Classification *self, Str text) {
  bool is_reversed =
      self->kind == MESSAGE_BAD_CONVERSION && !str_contains(text, STR(" passing '")) &&
      !str_contains(text, STR(" returning '")) && !str_starts_with(text, STR("static_cast"));
  self->types[is_reversed] = cut_type(&text);
  self->types[!is_reversed] = cut_type(&text);
}

static Str builtin_index_in(Str text) {
  Str prefix = STR("__hip_builtin_");
  size_t start = str_find(text, prefix);
  if (start == STR_NPOS) return STR("");
  text = str_skip(text, start + prefix.len);
  return str_cut(&text, '_');
}

static void read_rejection(Classification *self, Str text) {
  for (size_t i = 0; i < COUNT_OF(REJECTIONS); i++)
    if (str_contains(text, str_from(REJECTIONS[i].part))) self->rejection = REJECTIONS[i].rejection;
  if (self->rejection == REJECTED_LIST) self->types[1] = cut_type(&text);
}

/* The target is the last type that the message names. */
static void read_narrowing(Classification *self, Str text) {
  while (str_find_char(text, '\'') != STR_NPOS) self->types[0] = cut_type(&text);
}

static void read_candidate(Classification *self, Str text) {
  read_rejection(self, text);
  size_t start = str_find(text, STR("no known conversion from '"));
  if (start == STR_NPOS) start = str_find(text, STR("convert argument of incomplete type '"));
  size_t ordinal = str_find(text, STR(" for "));
  if (start == STR_NPOS || ordinal == STR_NPOS) return;
  read_types(self, str_skip(text, start));
  for (size_t at = ordinal + STR(" for ").len; at < text.len && is_digit(text.ptr[at]); at++)
    self->argument = self->argument * 10 + (unsigned)(text.ptr[at] - '0');
}

Classification classify_message(Str text) {
  Classification self = {kind_of(text), STR(""), STR(""), str_contains(text, STR("did you mean"))};
  self.builtin_index = builtin_index_in(text);
  switch (self.kind) {
  case MESSAGE_NARROWING: read_narrowing(&self, text); break;
  case MESSAGE_SOMETIMES_UNSET:
  case MESSAGE_DEPENDENT_BASE:
  case MESSAGE_WRONG_SIDE:
  case MESSAGE_DECLARED_TOO_LATE:
  case MESSAGE_FILE_NOT_FOUND:
  case MESSAGE_UNDECLARED:
  case MESSAGE_NO_MATCHING_CALL:
  case MESSAGE_AMBIGUOUS_CALL:
  case MESSAGE_UNDEFINED_TEMPLATE:
  case MESSAGE_NO_TYPE: self.name = quoted_part(text, 0); break;
  case MESSAGE_NO_MEMBER:
    self.name = quoted_part(text, 0);
    self.type = quoted_part(text, 1);
    cut_type(&text);
    self.types[0] = cut_type(&text);
    break;
  case MESSAGE_BAD_CONVERSION:
  case MESSAGE_BAD_OPERANDS:
  case MESSAGE_NO_CONSTRUCTOR:
  case MESSAGE_NO_CONVERSION:
  case MESSAGE_UNION_BINDING:
  case MESSAGE_TRUNCATED_POINTER: read_types(&self, text); break;
  case MESSAGE_CANDIDATE:
    if (str_starts_with(text, STR("candidate found by name lookup")))
      self.name = quoted_part(text, 0);
    read_candidate(&self, text);
    break;
  case MESSAGE_VOID_POINTER: self.type = quoted_part(text, 0); break;
  default: break;
  }
  return self;
}
