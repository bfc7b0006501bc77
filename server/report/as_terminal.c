/* The report's summary, for a terminal. */
#include "base/path.h"
#include "report/colour.h"
#include "report/survey.h"

enum { MOST_ROWS = 8, MOST_OBSTACLES = 12 };

typedef struct {
  StrBuf out;
  const Survey *survey;
  bool in_colour;
} Page;

static const Colour WORK_COLOURS[] = {RED, YELLOW, CYAN, GREEN};

static void say(Page *self, Colour colour, Str text) {
  add_coloured(&self->out, self->in_colour ? colour : PLAIN, text);
}

static void add_heading(Page *self, Str heading) {
  strbuf_add_char(&self->out, '\n');
  say(self, BOLD, heading);
  strbuf_add_char(&self->out, '\n');
}

static void add_rest(Page *self, size_t count, size_t shown) {
  if (count > shown) strbuf_format(&self->out, "  and %zu more\n", count - shown);
}

static void add_totals(Page *self) {
  static const char *const MEANINGS[] = {
      "blockers: do not compile, and have no fix",
      "hazards: compile, but may compute differently, and have no fix",
      "to review: `hipls port --fixes all` fixes them, and marks each with a comment",
      "automatic: `hipls port` fixes them"};
  const Survey *survey = self->survey;
  Arena *arena = self->out.arena;
  say(self, BOLD, survey->file_set->base.len ? path_name(survey->file_set->base) : STR("<stdin>"));
  strbuf_format(&self->out, ": %zu of %s (%s) to port, for %s on", survey->files_with_work,
                str_count(arena, survey->file_count, "file", "files").ptr,
                str_count(arena, survey->lines, "line", "lines").ptr, survey->target.ptr);
  VEC_EACH (const Str, gpu, &survey->gpus)
    strbuf_format(&self->out, "%s %s", gpu == survey->gpus.items ? "" : ",", gpu->ptr);
  strbuf_add(&self->out, STR("\n\n"));
  for (Work work = 0; work < WORK_NOTE; work++) {
    size_t count = survey->counts.of[work];
    say(self, count ? WORK_COLOURS[work] : PLAIN, str_format(arena, "%8zu", count));
    strbuf_format(&self->out, "  %s\n", MEANINGS[work]);
  }
  unsigned share = survey_automatic_share(survey);
  strbuf_format(&self->out, "\nAutomatic: %u.%u%% of %s\nMinimum ROCm version: ", share / 10,
                share % 10, survey_share_base(arena, survey).ptr);
  say(self, PLAIN, bound_text(arena, &survey->least_rocm));
  if (survey->gone_from.version) {
    strbuf_add(&self->out, STR(", and older than "));
    say(self, PLAIN, bound_text(arena, &survey->gone_from));
  }
  strbuf_add_char(&self->out, '\n');
}

static void add_obstacles(Page *self, Work work, Str heading) {
  const Survey *survey = self->survey;
  Arena *arena = self->out.arena;
  size_t count = 0;
  VEC_EACH (Obstacle *const, each, &survey->obstacles) {
    const Obstacle *obstacle = *each;
    if (obstacle->first->work != work || count++ >= MOST_OBSTACLES) continue;
    if (count == 1) add_heading(self, heading);
    say(self, WORK_COLOURS[work], str_format(arena, "%8zu  ", obstacle->count));
    say(self, PLAIN, obstacle->first->message);
    strbuf_format(&self->out, " [%s]\n%10s", obstacle->first->code, "");
    say(self, FAINT,
        str_format(arena, "%s:%u", survey->files.items[obstacle->first_file]->name.ptr,
                   obstacle->first->place.line));
    if (obstacle->files > 1)
      strbuf_format(&self->out, ", and %s",
                    str_count(arena, obstacle->files - 1, "other file", "other files").ptr);
    strbuf_add_char(&self->out, '\n');
  }
  add_rest(self, count, MOST_OBSTACLES);
}

static void add_table_heading(Page *self, const char *subject) {
  add_heading(self, str_format(self->out.arena, "blocker  hazard  review  automatic  %s", subject));
}

static void add_row(Page *self, Str name, const Counts *counts) {
  static const int WIDTHS[] = {7, 8, 8, 11};
  for (Work work = 0; work < WORK_NOTE; work++) {
    if (counts->of[work])
      say(self, WORK_COLOURS[work],
          str_format(self->out.arena, "%*zu", WIDTHS[work], counts->of[work]));
    else
      strbuf_format(&self->out, "%*s", WIDTHS[work], "-");
  }
  strbuf_add(&self->out, STR("  "));
  say(self, PLAIN, name);
  strbuf_add_char(&self->out, '\n');
}

static void add_groups(Page *self, const char *subject, const GroupVec *groups) {
  size_t count = 0;
  VEC_EACH (Group *const, group, groups) {
    if (counts_total(&(*group)->counts) == 0 || count++ >= MOST_ROWS) continue;
    if (count == 1) add_table_heading(self, subject);
    add_row(self, (*group)->name, &(*group)->counts);
  }
  add_rest(self, count, MOST_ROWS);
}

static void add_files(Page *self) {
  const Survey *survey = self->survey;
  if (survey->files_with_work) add_table_heading(self, "by file");
  for (size_t i = 0; i < survey->files_with_work && i < MOST_ROWS; i++)
    add_row(self, survey->files.items[i]->name, &survey->files.items[i]->counts);
  add_rest(self, survey->files_with_work, MOST_ROWS);
}

static void add_vendored(Page *self) {
  const Survey *survey = self->survey;
  Arena *arena = self->out.arena;
  if (survey->vendored.len) add_table_heading(self, "vendored, and not counted above");
  for (size_t i = 0; i < survey->file_set->vendored.len; i++) {
    const Vendored *dependency = survey->file_set->vendored.items[i];
    StrBuf name = {arena};
    strbuf_format(&name, "%s (%s)", survey_name(arena, survey, dependency->folder).ptr,
                  str_count(arena, dependency->files, "file", "files").ptr);
    if (!dependency->is_ported)
      strbuf_format(&name, ": %s stays unported; ROCm has %s", dependency->name.ptr,
                    dependency->successor.ptr);
    add_row(self, strbuf_str(&name), &survey->vendored.items[i]->counts);
  }
}

static void add_unported(Page *self) {
  Arena *arena = self->out.arena;
  ProblemVec notes = unported_notes(arena, &self->survey->unported);
  if (notes.len) add_heading(self, STR("Not ported"));
  VEC_EACH (Problem, note, &notes) {
    note->path = survey_name(arena, self->survey, note->path);
    say(self, PLAIN, str_concat(arena, STR("  "), problem_text(arena, note)));
    strbuf_add_char(&self->out, '\n');
  }
}

Str report_terminal(Arena *arena, const Survey *survey, bool in_colour) {
  Page self = {{arena}, survey, in_colour};
  add_totals(&self);
  strbuf_add(
      &self.out,
      STR("Nothing was compiled. `hipls check --verify` finds the errors that only Clang sees.\n"));
  add_obstacles(&self, WORK_BLOCKER, STR("Blockers"));
  add_obstacles(&self, WORK_HAZARD, STR("Hazards"));
  add_unported(&self);
  add_groups(&self, "by library", &survey->libraries);
  add_groups(&self, "by rule", &survey->rules);
  add_groups(&self, "by folder", &survey->folders);
  add_files(&self);
  add_vendored(&self);
  return strbuf_str(&self.out);
}
