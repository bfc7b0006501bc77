#include "buildfiles/survey/cmake/templates.h"

#include "base/path.h"
#include "model/parsed_file.h"

static size_t name_length(Str text) {
  size_t length = 0;
  while (length < text.len && (is_word_char(text.ptr[length]) || text.ptr[length] == '-')) length++;
  return length;
}

static void add_substituted(const CMakeScope *scope, StrBuf *out, Str text, bool is_at_only) {
  while (text.len) {
    size_t opener = text.ptr[0] == '@'                                ? 1
                    : !is_at_only && str_starts_with(text, STR("${")) ? 2
                                                                      : 0;
    size_t end = opener ? opener + name_length(str_skip(text, opener)) : 0;
    bool is_reference =
        end > opener && end < text.len && text.ptr[end] == (opener == 1 ? '@' : '}');
    Str value =
        is_reference ? scope_get(scope, str_slice(text, opener, end)) : str_slice(text, 0, 1);
    if (!is_reference || reading_spend(scope->reading, value.len)) strbuf_add(out, value);
    text = str_skip(text, is_reference ? end + 1 : 1);
  }
}

static Str render(const CMakeScope *scope, Str text, bool is_at_only) {
  StrBuf out = {scope->reading->arena};
  while (text.len) {
    Str line = str_cut(&text, '\n'), directive = str_trim(str_skip(str_trim(line), 1));
    if (!str_starts_with(str_trim(line), STR("#")) ||
        !str_starts_with(directive, STR("cmakedefine"))) {
      add_substituted(scope, &out, line, is_at_only);
    } else {
      Str rest = str_trim(str_skip(directive, name_length(directive)));
      Str name = str_slice(rest, 0, name_length(rest));
      bool is_on = !is_false_constant(scope_get(scope, name));
      if (str_starts_with(directive, STR("cmakedefine01"))) {
        strbuf_format(&out, "#define %.*s %d", STR_ARG(name), is_on);
      } else if (is_on) {
        strbuf_add(&out, STR("#define "));
        add_substituted(scope, &out, rest, is_at_only);
      }
    }
    strbuf_add_char(&out, '\n');
  }
  return strbuf_str(&out);
}

static Str output_path(const CMakeScope *scope, Str name) {
  return path_resolve(scope->reading->arena, scope_get(scope, STR("CMAKE_CURRENT_BINARY_DIR")),
                      name);
}

static void record(const CMakeScope *scope, Str path, Str text) {
  Arena *arena = scope->reading->arena;
  if (!is_source_path(path) || !reading_spend(scope->reading, text.len)) return;
  Str *kept = ARENA_NEW(arena, Str);
  *kept = str_replace_all(arena, text, STR(UNKNOWN_TEXT), STR("0"));
  map_put(arena, &scope->reading->survey.generated, path, kept);
}

static void configure_file(const CMakeScope *scope, const CMakeCall *call) {
  Reading *reading = scope->reading;
  size_t count = call->arguments.len;
  Str path = output_path(scope, call_word(call, 1)), text;
  if (!is_source_path(path) || file_kind(path) <= FILE_HOST_UNIT ||
      !reading->disk->read(reading->disk->self, reading->arena,
                           scope_resolve(scope, call_word(call, 0)), &text) ||
      !reading_spend(reading, text.len))
    return;
  bool is_copy = call_find(call, 2, "COPYONLY") < count;
  record(scope, path, is_copy ? text : render(scope, text, call_find(call, 2, "@ONLY") < count));
}

static void write_file(const CMakeScope *scope, const CMakeCall *call) {
  Arena *arena = scope->reading->arena;
  Str path = scope_resolve(scope, call_word(call, 1));
  const Str *old = map_get(&scope->reading->survey.generated, path);
  Str text = join_with(arena, call->arguments.items + 2, call->arguments.len - 2, STR(""));
  record(scope, path,
         old && str_is(call_word(call, 0), "APPEND") ? str_concat(arena, *old, text) : text);
}

static Str keyword_value(const CMakeCall *call, const char *keyword, Str otherwise) {
  Str value = call_word(call, call_find(call, 1, keyword) + 1);
  return value.len ? value : otherwise;
}

static void generate_export_header(const CMakeScope *scope, const CMakeCall *call) {
  Arena *arena = scope->reading->arena;
  Str base = keyword_value(call, "BASE_NAME", call_word(call, 0));
  StrBuf upper = {arena}, text = {arena};
  for (size_t i = 0; i < base.len; i++)
    strbuf_add_char(&upper, (char)(is_word_char(base.ptr[i]) ? to_upper(base.ptr[i]) : '_'));
  for (Str kinds = STR("EXPORT NO_EXPORT DEPRECATED"); kinds.len;) {
    Str kind = str_cut(&kinds, ' ');
    Str usual = str_format(arena, "%s_%.*s", strbuf_str(&upper).ptr, STR_ARG(kind));
    Str name = keyword_value(call, str_concat(arena, kind, STR("_MACRO_NAME")).ptr, usual);
    strbuf_format(&text, "#define %.*s\n", STR_ARG(name));
  }
  Str usual = str_concat(arena, str_lower(arena, base), STR("_export.h"));
  record(scope, output_path(scope, keyword_value(call, "EXPORT_FILE_NAME", usual)),
         strbuf_str(&text));
}

bool template_apply(const CMakeScope *scope, const CMakeCall *call) {
  if (str_is(call->name, "configure_file"))
    configure_file(scope, call);
  else if (str_is(call->name, "generate_export_header"))
    generate_export_header(scope, call);
  else if (str_is(call->name, "file") && str_in(call_word(call, 0), "WRITE APPEND") &&
           call->arguments.len > 2)
    write_file(scope, call);
  else
    return false;
  return true;
}
