#include "builder/log_errors.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "builder/log_lines.h"

enum { LONGEST_MESSAGE = 600, MOST_PLACES = 64 };

/* Ninja names a failed command before its output, and make does so after it. */
typedef struct {
  Arena *arena;
  StrVec folders;
  LogErrorVec errors;
  LogErrorVec pending;     /* of the command whose output this is */
  VEC(BuildPlace) context; /* the lines that lead up to the next error */
  Str ninja_output, last_line;
  bool takes_notes;
  bool has_failed_below; /* a make that this one has started */
} LogReader;

static Str shortened(Arena *arena, Str message) {
  message = str_trim(message);
  if (message.len <= LONGEST_MESSAGE) return message;
  size_t end = LONGEST_MESSAGE;
  while (end && (message.ptr[end] & 0xC0) == 0x80) end--;
  return str_concat(arena, str_slice(message, 0, end), STR("..."));
}

static Str first_word(Str text) {
  Str word = str_cut(&text, ' ');
  return str_cut(&word, ':');
}

static void classify(LogError *error) {
  static const struct {
    const char *marker;
    LogErrorKind kind;
    enum { SUBJECT_QUOTED, SUBJECT_WORD, SUBJECT_REST, SUBJECT_ALL } subject;
  } KINDS[] = {
      {"undefined reference to ", LOG_ERROR_NO_SYMBOL, SUBJECT_QUOTED},
      {"undefined symbol: ", LOG_ERROR_NO_SYMBOL, SUBJECT_REST},
      {"undefined reference: ", LOG_ERROR_NO_SYMBOL, SUBJECT_REST},
      {"undefined hidden symbol: ", LOG_ERROR_NO_DEVICE_SYMBOL, SUBJECT_REST},
      {"undefined protected symbol: ", LOG_ERROR_NO_DEVICE_SYMBOL, SUBJECT_REST},
      {"cannot find -l", LOG_ERROR_NO_LIBRARY, SUBJECT_WORD},
      {"unable to find library -l", LOG_ERROR_NO_LIBRARY, SUBJECT_WORD},
      {"recompile with -fPI", LOG_ERROR_NEEDS_PIC, SUBJECT_ALL},
      {"exactly one of __HIP_PLATFORM", LOG_ERROR_NO_PLATFORM, SUBJECT_ALL},
      {"unknown argument", LOG_ERROR_UNKNOWN_FLAG, SUBJECT_QUOTED},
      {"unsupported option", LOG_ERROR_UNKNOWN_FLAG, SUBJECT_QUOTED},
      {"unrecognized command-line option", LOG_ERROR_UNKNOWN_FLAG, SUBJECT_QUOTED},
      {"local memory (", LOG_ERROR_SHARED_MEMORY, SUBJECT_QUOTED},
  };
  for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
    Str rest = log_after(error->message, KINDS[i].marker);
    if (!rest.ptr) continue;
    error->kind = KINDS[i].kind;
    error->subject = KINDS[i].subject == SUBJECT_QUOTED ? log_quoted(rest)
                     : KINDS[i].subject == SUBJECT_WORD ? first_word(rest)
                     : KINDS[i].subject == SUBJECT_REST ? rest
                                                        : error->message;
    return;
  }
  bool is_clangs = str_ends_with(error->message, STR("' file not found"));
  if (error->kind == LOG_ERROR_COMPILE &&
      (is_clangs || str_ends_with(error->message, STR(": No such file or directory")))) {
    error->kind = LOG_ERROR_NO_HEADER;
    error->subject = is_clangs ? log_quoted(error->message) : first_word(error->message);
  }
}

static void add_error(LogReader *self, LogErrorKind kind, Str message, const BuildPlace *place) {
  LogError error = {kind, str_trim(message)};
  classify(&error);
  error.message = shortened(self->arena, message);
  if (place) VEC_PUSH(self->arena, &error.places, *place);
  VEC_EACH (const BuildPlace, each, &self->context) VEC_PUSH(self->arena, &error.places, *each);
  VEC_PUSH(self->arena, &self->pending, error);
  self->context.len = 0;
  self->takes_notes = true;
}

static void end_failed_command(LogReader *self, Str output, BuildPlace recipe) {
  if (self->pending.len == 0) {
    Str message = str_format(self->arena, "the command for %.*s failed%s%.*s", STR_ARG(output),
                             self->last_line.len ? ": " : "", STR_ARG(self->last_line));
    add_error(self, LOG_ERROR_OTHER, message, NULL);
  }
  VEC_EACH (LogError, error, &self->pending) {
    error->output = output;
    error->recipe = recipe;
    VEC_PUSH(self->arena, &self->errors, *error);
  }
  self->pending.len = self->context.len = 0;
  self->ninja_output = self->last_line = STR("");
}

static void end_ninja_command(LogReader *self) {
  if (self->ninja_output.len) end_failed_command(self, self->ninja_output, (BuildPlace){0});
}

static bool read_ninja_line(LogReader *self, Str line, Str *rest) {
  bool is_failure = str_starts_with(line, STR("FAILED: "));
  bool is_status = line.len > 1 && line.ptr[0] == '[' && is_digit(line.ptr[1]);
  if (!is_failure && !is_status && !str_starts_with(line, STR("ninja: "))) return false;
  end_ninja_command(self);
  if (is_failure) {
    Str outputs = str_skip(line, strlen("FAILED: "));
    if (str_starts_with(outputs, STR("[code="))) str_cut(&outputs, ' ');
    self->ninja_output = str_trim(outputs);
    self->pending.len = self->context.len = 0;
    self->last_line = STR("");
    str_cut(rest, '\n'); /* the command */
  } else if (str_starts_with(line, STR("ninja: error: "))) {
    add_error(self, LOG_ERROR_OTHER, log_after(line, "error: "), NULL);
    end_failed_command(self, STR(""), (BuildPlace){0});
  }
  return true;
}

/* "make[1]: *** [Makefile:12: app] Error 1", or "Makefile:3: *** missing separator.  Stop." */
static bool read_make_line(LogReader *self, Str line) {
  Str message = log_after(line, ": *** "), folder = *VEC_LAST(&self->folders);
  BuildPlace place = {0};
  if (!message.ptr) return false;
  if (!log_take_place(self->arena, &line, folder, &place) &&
      !str_contains(first_word(line), STR("make")))
    return false;
  if (str_starts_with(message, STR("Deleting")) || str_starts_with(message, STR("Waiting")))
    return true;
  if (!str_starts_with(message, STR("["))) {
    add_error(self, LOG_ERROR_OTHER, message, place.line ? &place : NULL);
    end_failed_command(self, STR(""), place);
  } else if (self->pending.len || !self->has_failed_below) {
    Str inside =
        str_slice(message, 1,
                  str_contains(message, STR("]")) ? str_find_last_char(message, ']') : message.len);
    log_take_place(self->arena, &inside, folder, &place);
    Str name = log_after(inside, ": ");
    end_failed_command(self, name.ptr ? name : inside, place);
  }
  self->has_failed_below = true;
  return true;
}

static void read_placed_line(LogReader *self, Str rest, BuildPlace place) {
  Str error = str_starts_with(rest, STR(": error: ")) || str_starts_with(rest, STR(": fatal error"))
                  ? log_after(rest, "error: ")
                  : (Str){0};
  if (error.ptr) {
    add_error(self, LOG_ERROR_COMPILE, error, &place);
  } else if (str_starts_with(rest, STR(": undefined reference")) ||
             str_starts_with(rest, STR(": multiple definition"))) {
    add_error(self, LOG_ERROR_OTHER, str_skip(rest, 2), &place);
  } else if (str_starts_with(rest, STR(": note: "))) {
    LogError *last = self->takes_notes && self->pending.len ? VEC_LAST(&self->pending) : NULL;
    if (last && last->places.len < MOST_PLACES) VEC_PUSH(self->arena, &last->places, place);
    self->context.len = 0;
  } else if (str_starts_with(rest, STR(": warning: "))) {
    self->takes_notes = false;
    self->context.len = 0;
  } else if (str_contains(rest, STR(" target '"))) { /* of --trace: another command begins */
    self->pending.len = self->context.len = 0;
    self->last_line = STR("");
    self->has_failed_below = false;
  } else if (self->context.len < MOST_PLACES) {
    VEC_PUSH(self->arena, &self->context, place);
  }
}

/* Clang lists the includes from the outside in, and GCC from the inside out. */
static bool read_include_line(LogReader *self, Str line) {
  bool is_first = str_starts_with(line, STR("In file included from "));
  if (!is_first && !str_starts_with(line, STR("                 from "))) return false;
  Str rest = log_after(line, "from ");
  BuildPlace place;
  if (self->context.len >= MOST_PLACES ||
      !log_take_place(self->arena, &rest, *VEC_LAST(&self->folders), &place))
    return true;
  VEC_PUSH(self->arena, &self->context, place);
  if (!is_first) return true;
  BuildPlace *places = self->context.items;
  memmove(places + 1, places, (self->context.len - 1) * sizeof *places);
  places[0] = place;
  return true;
}

/* From a linker, or from a compiler's driver or back end. */
static void read_unplaced_line(LogReader *self, Str line) {
  static const char *const LINKER_ERRORS[] = {"undefined reference to ", "cannot find -l",
                                              "multiple definition of "};
  if (line.len == 0 || is_blank(line.ptr[0]) || str_contains(line, STR("warning: "))) return;
  if (str_contains(line, STR("command failed with exit code")) ||
      str_contains(line, STR("ld returned ")) || str_starts_with(line, STR("failed to execute")) ||
      str_contains(line, STR("too many errors")))
    return;
  Str message = str_starts_with(line, STR("error: ")) ? str_skip(line, strlen("error: "))
                                                      : log_after(line, " error: ");
  for (size_t i = 0; i < COUNT_OF(LINKER_ERRORS) && !message.ptr; i++)
    if (log_after(line, LINKER_ERRORS[i]).ptr)
      message = str_skip(line, str_find(line, str_from(LINKER_ERRORS[i])));
  if (!message.ptr && str_contains(line, STR("relocation R_"))) message = log_after(line, ": ");
  if (!message.ptr) {
    self->last_line = line;
    return;
  }
  BuildPlace place;
  Str rest = message;
  bool is_placed = log_take_place(self->arena, &rest, *VEC_LAST(&self->folders), &place);
  self->context.len = 0;
  add_error(self, LOG_ERROR_OTHER, is_placed ? str_skip(rest, 2) : message,
            is_placed ? &place : NULL);
}

LogErrorVec log_errors_of_build(Arena *arena, Str output, Str folder) {
  LogReader self = {arena};
  VEC_PUSH(arena, &self.folders, folder);
  for (Str rest = log_plain_text(arena, output); rest.len;) {
    Str line = str_cut(&rest, '\n');
    BuildPlace place;
    if (log_follow_folder(arena, line, &self.folders) || read_ninja_line(&self, line, &rest) ||
        read_make_line(&self, line) || read_include_line(&self, line))
      continue;
    if (!str_starts_with(line, STR("error:")) &&
        log_take_place(arena, &line, *VEC_LAST(&self.folders), &place))
      read_placed_line(&self, line, place);
    else
      read_unplaced_line(&self, line);
  }
  end_ninja_command(&self);
  return self.errors;
}

/* Takes the indented paragraphs that follow a heading, as one line. */
static Str take_paragraphs(Arena *arena, Str *rest) {
  StrBuf text = {arena};
  while (rest->len && (rest->ptr[0] == ' ' || rest->ptr[0] == '\n')) {
    Str line = str_trim(str_cut(rest, '\n'));
    if (line.len && text.len) strbuf_add_char(&text, ' ');
    strbuf_add(&text, line);
  }
  return strbuf_str(&text);
}

static Str unknown_target(Str message) {
  Str rest = log_after(message, " links to: ");
  if (!rest.ptr) rest = log_after(message, " contains: ");
  if (rest.ptr) return str_contains(rest, STR("was not found")) ? str_cut(&rest, ' ') : STR("");
  return log_quoted(log_after(message, " links to target "));
}

LogErrorVec log_errors_of_cmake(Arena *arena, Str output, Str source_folder) {
  LogErrorVec errors = {0};
  for (Str rest = log_plain_text(arena, output); rest.len;) {
    Str line = str_cut(&rest, '\n'), lead = STR("");
    if (!str_starts_with(line, STR("CMake Error"))) continue;
    line = str_skip(line, strlen("CMake Error"));
    LogError error = {0};
    BuildPlace place;
    Str where = str_skip(line, strlen(" at "));
    if (str_starts_with(line, STR(" at ")) && log_take_place(arena, &where, source_folder, &place))
      VEC_PUSH(arena, &error.places, place);
    else if (str_starts_with(line, STR(" in ")))
      VEC_PUSH(arena, &error.places,
               (BuildPlace){path_resolve(arena, source_folder, str_cut(&where, ':'))});
    else
      lead = str_concat(arena, str_skip(line, 2), STR(" "));
    Str message = str_concat(arena, lead, take_paragraphs(arena, &rest));
    error.subject = unknown_target(message);
    error.kind = error.subject.len ? LOG_ERROR_NO_TARGET : LOG_ERROR_OTHER;
    error.message = shortened(arena, message);
    if (str_starts_with(rest, STR("Call Stack")))
      for (str_cut(&rest, '\n'); str_starts_with(rest, STR("  "));) {
        Str call = str_trim(str_cut(&rest, '\n'));
        if (log_take_place(arena, &call, source_folder, &place))
          VEC_PUSH(arena, &error.places, place);
      }
    if (error.message.len) VEC_PUSH(arena, &errors, error);
  }
  return errors;
}
