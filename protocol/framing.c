/*
 * JSON cannot hold "Content-Length: N" before a raw line end, inside a string or outside one. So
 * wherever that occurs a message starts, whatever the headers before it promised.
 */
#include "protocol/framing.h"

#include <assert.h>
#include <stdlib.h>

enum { LONGEST_LENGTH_HEADER = 64, LONGEST_HEADER = 8192, KEPT_CAPACITY = 1 << 20 };

char *frame_reader_space(FrameReader *self, size_t size) {
  if (self->start) {
    self->len -= self->start;
    memmove(self->bytes, self->bytes + self->start, self->len);
    self->start = 0;
  }
  size_t needed = self->len + size;
  if (needed > self->cap || (self->cap > KEPT_CAPACITY && needed * 4 < self->cap)) {
    self->cap = needed * 2;
    self->bytes = heap_resize(self->bytes, self->cap);
  }
  return self->bytes + self->len;
}

void frame_reader_commit(FrameReader *self, size_t size) {
  assert(size <= self->cap - self->len);
  self->len += size;
}

void frame_reader_release(FrameReader *self) {
  free(self->bytes);
  *self = (FrameReader){0};
}

/* Where the Content-Length header that ends `line` starts, or STR_NPOS. */
static size_t find_length_header(Str line, Str *value) {
  const Str name = STR("content-length");
  size_t tail = line.len > LONGEST_LENGTH_HEADER ? line.len - LONGEST_LENGTH_HEADER : 0;
  size_t colon = str_find_last_char(str_skip(line, tail), ':');
  if (colon == STR_NPOS || colon + tail < name.len) return STR_NPOS;
  colon += tail;
  if (!str_eq_ignoring_case(str_slice(line, colon - name.len, colon), name)) return STR_NPOS;
  *value = str_trim(str_skip(line, colon + 1));
  return str_find_char(*value, '"') == STR_NPOS ? colon - name.len : STR_NPOS;
}

/* Returns what is wrong with it, or NULL. */
static const char *parse_length(Str value, size_t *length) {
  *length = 0;
  for (size_t i = 0; i < value.len; i++) {
    if (!is_digit(value.ptr[i])) return "Content-Length is not a number of bytes";
    *length = *length * 10 + (size_t)(value.ptr[i] - '0');
    if (*length > FRAME_MAX_BYTES) return "Content-Length is over the limit of 256 MiB";
  }
  return value.len ? NULL : "Content-Length is empty";
}

static bool is_header(Str line) {
  size_t at = 0;
  while (at < line.len && (is_word_char(line.ptr[at]) || line.ptr[at] == '-')) at++;
  return at > 0 && at < line.len && line.ptr[at] == ':';
}

static bool names_other_charset(Str header) {
  if (!str_eq_ignoring_case(str_cut(&header, ':'), STR("content-type"))) return false;
  while (header.len) {
    Str value = str_cut(&header, ';');
    if (!str_eq_ignoring_case(str_trim(str_cut(&value, '=')), STR("charset"))) continue;
    value = str_trim(value);
    if (value.len > 1 && value.ptr[0] == '"') value = str_slice(value, 1, value.len - 1);
    return !str_eq_ignoring_case(value, STR("utf-8")) && !str_eq_ignoring_case(value, STR("utf8"));
  }
  return false;
}

static bool skip_junk(FrameReader *self, Frame *frame, size_t size, const char *error) {
  *frame = (Frame){{self->bytes + self->start, size}, true, self->is_lost ? NULL : error};
  self->start += size;
  self->state = BETWEEN_FRAMES;
  self->has_other_charset = false;
  self->is_lost = true;
  return true;
}

/* True if the line was junk. */
static bool read_header_line(FrameReader *self, Frame *frame, Str line) {
  Str value;
  size_t header = find_length_header(line, &value);
  if (header != STR_NPOS && header > 0)
    return skip_junk(self, frame, header, "there are stray bytes between two messages");
  if (header != STR_NPOS) {
    const char *error = parse_length(value, &self->body_len);
    self->is_lost = false;
    if (error) return skip_junk(self, frame, line.len, error);
    self->state = AFTER_LENGTH;
  } else if (str_trim(line).len == 0) {
    if (self->state == IN_HEADERS)
      return skip_junk(self, frame, line.len, "a message has no Content-Length header");
    if (self->state == AFTER_LENGTH) self->state = IN_BODY;
    self->checked = 0;
  } else if (!is_header(line)) {
    return skip_junk(self, frame, line.len, "a message must start with a Content-Length header");
  } else {
    self->has_other_charset |= names_other_charset(line);
    if (self->state == BETWEEN_FRAMES) self->state = IN_HEADERS;
  }
  self->start += line.len;
  return false;
}

static bool read_body(FrameReader *self, Frame *frame, Str rest) {
  Str body = str_slice(rest, 0, rest.len < self->body_len ? rest.len : self->body_len), value;
  self->is_lost = false;
  for (size_t gap; (gap = str_find_char(str_skip(body, self->checked), '\n')) != STR_NPOS;) {
    self->checked += gap + 1;
    size_t header = find_length_header(str_slice(body, 0, self->checked), &value);
    if (header != STR_NPOS)
      return skip_junk(self, frame, header, "a message is shorter than its Content-Length");
  }
  self->checked = body.len;
  if (body.len < self->body_len) return false;
  if (self->has_other_charset)
    return skip_junk(self, frame, body.len, "the charset of a message must be utf-8");
  *frame = (Frame){body};
  self->start += body.len;
  self->state = BETWEEN_FRAMES;
  return true;
}

bool frame_reader_next(FrameReader *self, Frame *frame) {
  while (self->bytes) {
    Str rest = {self->bytes + self->start, self->len - self->start};
    if (self->state == IN_BODY) return read_body(self, frame, rest);
    size_t end = str_find_char(rest, '\n');
    if (end == STR_NPOS)
      return rest.len > LONGEST_HEADER &&
             skip_junk(self, frame, rest.len - LONGEST_LENGTH_HEADER, "a header line has no end");
    if (read_header_line(self, frame, str_slice(rest, 0, end + 1))) return true;
  }
  return false;
}

void frame_reader_reject(FrameReader *self, Str body) {
  size_t tail = body.len > LONGEST_LENGTH_HEADER ? body.len - LONGEST_LENGTH_HEADER : 0;
  size_t brace = str_find_last_char(str_skip(body, tail), '}');
  if (brace != STR_NPOS) self->start -= body.len - (tail + brace + 1);
  self->is_lost = true;
}
