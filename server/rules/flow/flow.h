/*
 * Follows values and calls through the project's own code: locals, constants, macros, helpers and
 * other files. It reads tokens, so each answer is either what the text shows or "unknown".
 *
 * This header has what the folder shares. A rule starts each question with flow_start(), which
 * bounds the work, and reports with flow_report().
 */
#pragma once

#include "rules/context.h"

typedef struct Flow Flow;
typedef struct FlowFrame FlowFrame;

/* The analysed file, another file of the project, or the text of a macro or a constant. */
typedef struct {
  Flow *flow;
  FileModel *model;
  const Source *source;
  Map uses, constructed, routines[3]; /* caches, by name; the last for each FlowReach */
} FlowFile;

/* Tokens, as they run for one chain of calls. `file` is NULL for "none" or "unknown". */
typedef struct {
  FlowFile *file;
  Span span;
  const FlowFrame *frame; /* the call that led into this function or macro; NULL for any call */
} FlowSpan;

typedef VEC(FlowSpan) FlowSpanVec;
typedef VEC(FlowFile *) FlowFileVec;

/* Where the body of a function is looked for. Visible macros and constants are always followed. */
typedef enum {
  REACH_FILE,
  REACH_HEADERS,
  REACH_PROJECT, /* slow: for a rule whose trigger is rare */
} FlowReach;

/* It lives as long as `cx`, in whose arena all of this folder allocates. */
struct Flow {
  RuleContext *cx;
  Arena *arena;
  FlowFile *file; /* the analysed one */
  FlowReach reach;
  bool is_trial; /* flow_report() shows nothing */

  /* Private. */
  int steps_left;
  Map by_path, by_text, by_word, reported;
};

/* Never NULL. */
Flow *flow_of(RuleContext *cx);

/* Begins a question about a token of the analysed file, and returns that token. */
FlowSpan flow_start(RuleContext *cx, TokenId id, FlowReach reach);

/* Counts one step of the question. False once it has taken too many: its answers are then void. */
static inline bool flow_step(Flow *self) {
  if (self->steps_left > 0) self->steps_left--;
  return self->steps_left > 0;
}
static inline void flow_give_up(Flow *self) { self->steps_left = 0; }

/* Other tokens of the same code. `code` is not "none", and `span` is not empty. */
static inline FlowSpan flow_part(FlowSpan code, Span span) {
  return (FlowSpan){code.file, span, code.frame};
}
static inline FlowSpan flow_at(FlowSpan code, TokenId id) {
  return flow_part(code, (Span){id, id + 1});
}

/* The same, but these give "none" for "none", an empty span or token 0. */
static inline FlowSpan flow_span(FlowSpan code, Span span) {
  return code.file && !span_is_empty(span) ? (FlowSpan){code.file, span, code.frame}
                                           : (FlowSpan){0};
}
static inline FlowSpan flow_token(FlowSpan code, TokenId id) {
  return flow_span(code, span_of(id));
}

/* Empty for "none". */
static inline Str flow_text(FlowSpan code) {
  return code.file ? span_text(code.file->source, code.span) : STR("");
}

/* A function or a function-like macro of the project. */
typedef struct {
  FlowFile *file;
  TokenId name;
  Span tokens, body;  /* `body` is what stands between a function's braces */
  SpanVec parameters; /* each with its type */
  SpanVec template_parameters;
  const Directive *macro; /* NULL for a function */
} FlowRoutine;

struct FlowFrame {
  const FlowRoutine *routine;
  FlowSpan call; /* from the name to the closing parenthesis */
  SpanVec arguments;
  unsigned depth; /* from 1 */
};

/* The outermost call that leads to `code`; `code` itself if it has no frame. */
FlowSpan flow_root(FlowSpan code);

/* Any text as a file that sees what the analysed one does. It borrows `text`. Never NULL. */
FlowFile *flow_file_of_text(Flow *self, Str text);

/* A header that the analysed file includes; NULL if it cannot be read. */
FlowFile *flow_header(Flow *self, const FileSummary *header);

/* The project's other files that have the word; none if it is in very many. Slow. */
FlowFileVec flow_files_with(Flow *self, Str word);

/* Every token of the file that is this name, in order. */
TokenVec flow_name_uses(FlowFile *file, Str name);

/* How many of `tokens`, which are in order, come before `id`. */
size_t tokens_before(const TokenVec *tokens, TokenId id);

/* Whether an AMD build may compile the token, and hipls has not written it. */
bool flow_is_live(const FlowFile *file, TokenId id);

/*
 * Adds a warning at `place`, or at the outermost call that leads there. NULL if the question took
 * too many steps, or the rule has reported that place. In a trial, the finding is not kept.
 */
Finding *flow_report(FlowSpan place, const char *format, ...) PRINTF_LIKE(2);

/* Whether a fix may edit `code`: it is in the analysed file, and no call was followed into it. */
static inline bool flow_can_edit(FlowSpan code) {
  return code.file && !code.frame && code.file == code.file->flow->file &&
         !code.file->flow->is_trial;
}
