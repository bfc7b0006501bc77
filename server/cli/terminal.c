#include "cli/terminal.h"

#include <stdio.h>
#include <uv.h>

enum { NANOSECONDS_BETWEEN_UPDATES = 100 * 1000 * 1000 };

static bool is_terminal(int descriptor) {
  return uv_guess_handle(descriptor) == UV_TTY && !str_is(str_from(getenv("TERM")), "dumb");
}

bool wants_colour(const Invocation *invocation, int descriptor) {
  Str choice = flag_value(invocation, "--color", "auto");
  if (!str_is(choice, "auto")) return str_is(choice, "always");
  return str_from(getenv("NO_COLOR")).len == 0 && is_terminal(descriptor);
}

static bool update(void *line, size_t done, size_t total) {
  ProgressLine *self = line;
  uint64_t now = uv_hrtime();
  if (now < self->next_update) return true;
  self->next_update = now + NANOSECONDS_BETWEEN_UPDATES;
  self->is_shown = true;
  (void)fflush(stdout);
  (void)fprintf(stderr, "\r%s %zu of %zu files (%zu%%)\033[K", self->verb, done, total,
                done * 100 / total);
  return true;
}

Progress progress_line_start(ProgressLine *self) {
  self->next_update = uv_hrtime() + 2 * (uint64_t)NANOSECONDS_BETWEEN_UPDATES;
  return is_terminal(STANDARD_ERROR) ? (Progress){self, update} : (Progress){0};
}

void progress_line_clear(ProgressLine *self) {
  if (self->is_shown) print_err(STR("\r\033[K"));
  self->is_shown = false;
}
