/* Text for people, as Markdown or plain. What is passed in stays text in both. */
#pragma once

#include "protocol/json_writer.h"

/* Start with `Markup text = {{arena}, is_markdown}`. */
typedef struct {
  StrBuf out;
  bool is_markdown;
} Markup;

/* Starts a paragraph, unless one was just started. */
void markup_paragraph(Markup *self);
void markup_text(Markup *self, Str text);

/* The same, but words between backticks are code. */
void markup_prose(Markup *self, Str text);
void markup_code(Markup *self, Str code);

/* A paragraph of its own. */
void markup_code_block(Markup *self, const char *language, Str code);

/* Markdown of our own making. As plain text it loses its fences and backticks. */
void markup_markdown(Markup *self, Str markdown);

/* As LSP's MarkupContent. */
void put_markup(JsonWriter *out, const char *key, Markup *markup);
