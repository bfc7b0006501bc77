#include "report/survey.h"

#include "base/path.h"
#include "buildfiles/buildfiles.h"
#include "edits/rule.h"
#include "port/diff.h"
#include "port/planner.h"

#define OLDEST_ROCM VERSION(5, 0)
#define OLDEST_ROCM_FOR_SUPPORT VERSION(6, 2)

const char *work_name(Work work) {
  static const char *const NAMES[] = {"blocker", "hazard", "review", "automatic", "note"};
  return NAMES[work];
}

size_t counts_total(const Counts *self) {
  size_t total = 0;
  for (Work work = 0; work < WORK_NOTE; work++) total += self->of[work];
  return total;
}

/* The files that keep the share below 100% when every finding is automatic. */
static size_t files_in_share(const Survey *self) {
  bool is_all_automatic = self->counts.of[WORK_AUTOMATIC] == counts_total(&self->counts);
  return is_all_automatic ? self->skipped.len + self->unported.len : 0;
}

unsigned survey_automatic_share(const Survey *self) {
  size_t total = counts_total(&self->counts) + files_in_share(self);
  return total ? (unsigned)(self->counts.of[WORK_AUTOMATIC] * 1000 / total) : 1000;
}

Str survey_share_base(Arena *arena, const Survey *self) {
  Str findings = str_count(arena, counts_total(&self->counts), "finding", "findings");
  if (files_in_share(self) == 0) return findings;
  return str_format(arena, "%s and %s", findings.ptr,
                    str_count(arena, files_in_share(self), "unported file", "unported files").ptr);
}

Str survey_name(Arena *arena, const Survey *self, Str path) {
  return path_is_absolute(path) ? path_relative(arena, self->file_set->base, path) : STR("<stdin>");
}

Str bound_text(Arena *arena, const Bound *self) {
  StrBuf out = {arena};
  strbuf_format(&out, "%d.%d", VERSION_ARG(self->version));
  if (self->names.len) strbuf_format(&out, " (for %s", self->names.items[0].ptr);
  if (self->names.len > 1) strbuf_format(&out, " and %zu more", self->names.len - 1);
  if (self->names.len) strbuf_add_char(&out, ')');
  return strbuf_str(&out);
}

const UnportedVec *survey_unported(const Survey *self) { return &self->unported; }

const ProblemVec *survey_skipped(const Survey *self) { return &self->skipped; }

typedef struct {
  Arena *arena;
  Survey *survey;
  Map texts; /* most messages repeat */
} Surveyor;

typedef struct {
  FileSurvey file;
  Bound least_rocm, gone_from;
} Inspected;

static void tighten(Arena *arena, Bound *bound, bool wants_latest, Version version, Str name) {
  if (!bound->version || (wants_latest ? version > bound->version : version < bound->version))
    *bound = (Bound){version};
  if (version == bound->version && !strvec_contains(&bound->names, name))
    VEC_PUSH(arena, &bound->names, str_copy(arena, name));
}

static int compare_offset_to_edit(const void *offset, const void *edit) {
  uint32_t at = *(const uint32_t *)offset;
  Range range = ((const TextEdit *)edit)->range;
  return at < range.start ? -1 : at >= range.end;
}

/* Whether the port writes something other than the HIP name, such as a call of support code. */
static bool is_avoided(const Patch *patch, const NameUse *use) {
  if (patch->edits.len == 0) return false;
  const TextEdit *edit = bsearch(&use->range.start, patch->edits.items, patch->edits.len,
                                 sizeof *edit, compare_offset_to_edit);
  return edit && edit->range.end >= use->range.end && !str_contains(edit->text, use->row->hip);
}

static void find_bounds(Arena *arena, const FileResult *ported, Inspected *result) {
  VEC_EACH (const NameUse, use, &ported->analysis->names) {
    const Mapping *row = use->row;
    if (row->hip.len == 0 || row->fit == FIT_OTHER_API || is_avoided(&ported->change.patch, use))
      continue;
    if (row->absent_until) tighten(arena, &result->least_rocm, true, row->first_seen, row->hip);
    if (row->absent_from && !mapping_removal_is_announced(row))
      tighten(arena, &result->gone_from, false, row->absent_from, row->hip);
  }
  if (ported->change.patch.supports.len)
    tighten(arena, &result->least_rocm, true, OLDEST_ROCM_FOR_SUPPORT, STR("hipls's support code"));
}

static Work work_for(const Finding *finding, bool is_applied) {
  const Fix *fix = finding_bulk_fix(finding);
  if (fix) return is_applied && fix->kind == FIX_SAFE ? WORK_AUTOMATIC : WORK_REVIEW;
  return finding->severity == SEVERITY_ERROR     ? WORK_BLOCKER
         : finding->severity == SEVERITY_WARNING ? WORK_HAZARD
                                                 : WORK_NOTE;
}

static Str library_of(const Analysis *analysis, const Finding *finding) {
  if (is_build_file(analysis->path)) return STR("Build files");
  const NameUse *use = analysis_name_at(analysis, finding->range.start);
  Mapping row = {0};
  if (finding->subject.len == 0 ||
      !mapping_find(analysis->options->mappings, finding->subject, &row))
    row = use ? *use->row : (Mapping){0};
  return row.library.len ? row.library : STR("CUDA C++");
}

static Str excerpt(const Lines *lines, uint32_t offset) {
  enum { BEFORE = 80, AFTER = 120 };
  Range line = lines_range(lines, lines_find(lines, offset));
  if (offset > line.start + BEFORE) line.start = offset - BEFORE;
  if (line.end > offset + AFTER) line.end = offset + AFTER;
  return str_trim(str_range(lines->text, line));
}

static void *inspect(void *surveyor, Arena *scratch, Arena *kept, const FileResult *ported) {
  (void)surveyor;
  const Analysis *analysis = ported->analysis;
  if (!analysis) return NULL;
  const Change *change = &ported->change;
  Inspected *result = ARENA_NEW(kept, Inspected);
  FileSurvey *file = &result->file;
  Lines lines = lines_index(scratch, change->before);
  file->lines = lines.starts.len - (*VEC_LAST(&lines.starts) == change->before.len);
  FindingVec remaining = patch_remaining(scratch, &change->patch, analysis);
  size_t next = 0;
  VEC_EACH (Finding *const, each, &analysis->findings) {
    const Finding *finding = *each;
    bool remains = next < remaining.len && remaining.items[next] == finding;
    next += remains;
    ReportedFinding entry = {place_of(&lines, finding->range.start),
                             finding->severity ? finding->severity : SEVERITY_INFORMATION,
                             work_for(finding, !remains),
                             finding->rule->code,
                             str_copy(kept, finding->message),
                             library_of(analysis, finding),
                             str_copy(kept, finding->subject)};
    if (entry.work != WORK_AUTOMATIC)
      entry.line = str_copy(kept, excerpt(&lines, finding->range.start));
    file->counts.of[entry.work]++;
    VEC_PUSH(kept, &file->entries, entry);
  }
  StrBuf hunks = {scratch};
  diff_write_hunks(&hunks, change->before, &change->patch);
  file->hunks = str_copy(kept, strbuf_str(&hunks));
  find_bounds(kept, ported, result);
  return result;
}

static Str intern(Surveyor *self, Str text) {
  if (text.len == 0) return STR("");
  const char *known = map_get(&self->texts, text);
  if (known) return (Str){known, text.len};
  text = str_copy(self->arena, text);
  map_put(self->arena, &self->texts, text, (void *)text.ptr);
  return text;
}

static void merge_bound(Arena *arena, Bound *bound, bool wants_latest, const Bound *more) {
  VEC_EACH (const Str, name, &more->names)
    tighten(arena, bound, wants_latest, more->version, *name);
}

static void collect(void *surveyor, const FileSetItem *source, void *inspected) {
  Surveyor *self = surveyor;
  Arena *arena = self->arena;
  Survey *survey = self->survey;
  const Inspected *result = inspected;
  if (!source->vendored) {
    survey->file_count++;
    survey->lines += result->file.lines;
    survey->files_with_work += counts_total(&result->file.counts) > 0;
    merge_bound(arena, &survey->least_rocm, true, &result->least_rocm);
    merge_bound(arena, &survey->gone_from, false, &result->gone_from);
  }
  if (result->file.entries.len == 0) return;
  FileSurvey *file = ARENA_NEW(arena, FileSurvey);
  *file =
      (FileSurvey){survey_name(arena, survey, source->path), source->vendored, result->file.counts,
                   result->file.lines, .hunks = str_copy(arena, result->file.hunks)};
  VEC_EACH (const ReportedFinding, entry, &result->file.entries) {
    ReportedFinding copy = *entry;
    copy.message = intern(self, entry->message);
    copy.subject = intern(self, entry->subject);
    copy.line = intern(self, entry->line);
    VEC_PUSH(arena, &file->entries, copy);
  }
  VEC_PUSH(arena, &survey->files, file);
}

static int compare_urgency(const Counts *a, const Counts *b) {
  for (Work work = 0; work < WORK_KINDS; work++)
    if (a->of[work] != b->of[work]) return compare_sizes(b->of[work], a->of[work]);
  return 0;
}

static int compare_files(const void *left, const void *right) {
  const FileSurvey *a = *(FileSurvey *const *)left, *b = *(FileSurvey *const *)right;
  if (!a->vendored != !b->vendored) return a->vendored ? 1 : -1;
  int order = compare_urgency(&a->counts, &b->counts);
  return order ? order : str_compare(a->name, b->name);
}

static int compare_groups(const void *left, const void *right) {
  const Group *a = *(Group *const *)left, *b = *(Group *const *)right;
  int order = compare_urgency(&a->counts, &b->counts);
  return order ? order : str_compare(a->name, b->name);
}

static int compare_obstacles(const void *left, const void *right) {
  const Obstacle *a = *(Obstacle *const *)left, *b = *(Obstacle *const *)right;
  if (a->first->work != b->first->work) return compare_sizes(a->first->work, b->first->work);
  if (a->count != b->count) return compare_sizes(b->count, a->count);
  int order = str_compare(a->first->message, b->first->message);
  return order ? order : strcmp(a->first->code, b->first->code);
}

static Group *group_named(Arena *arena, Map *index, GroupVec *groups, Str name) {
  void **slot = map_slot(arena, index, name);
  if (*slot) return *slot;
  Group *group = *slot = ARENA_NEW(arena, Group);
  group->name = name;
  VEC_PUSH(arena, groups, group);
  return group;
}

static void add_obstacle(Arena *arena, Survey *self, Map *index, size_t file,
                         const ReportedFinding *entry) {
  Str cause = entry->subject.len ? entry->subject : entry->message;
  void **slot =
      map_slot(arena, index, str_format(arena, "%d %s %s", entry->work, entry->code, cause.ptr));
  Obstacle *obstacle = *slot;
  if (!obstacle) {
    obstacle = *slot = ARENA_NEW(arena, Obstacle);
    *obstacle = (Obstacle){entry, file, .files = 1, .last_file = file};
    VEC_PUSH(arena, &self->obstacles, obstacle);
  }
  obstacle->count++;
  obstacle->files += obstacle->last_file != file;
  obstacle->last_file = file;
}

static void sum_up(Arena *arena, Survey *self) {
  Map libraries = {0}, rules = {0}, folders = {0}, vendored = {0}, obstacles = {0};
  VEC_EACH (Vendored *const, dependency, &self->file_set->vendored)
    group_named(arena, &vendored, &self->vendored, (*dependency)->folder);
  VEC_SORT(&self->files, compare_files);
  for (size_t i = 0; i < self->files.len; i++) {
    const FileSurvey *file = self->files.items[i];
    Str folder = path_folder(file->name).len ? path_folder(file->name) : STR(".");
    VEC_EACH (const ReportedFinding, entry, &file->entries) {
      Work work = entry->work;
      if (file->vendored) {
        group_named(arena, &vendored, &self->vendored, file->vendored->folder)->counts.of[work]++;
        continue;
      }
      self->counts.of[work]++;
      group_named(arena, &libraries, &self->libraries, entry->library)->counts.of[work]++;
      group_named(arena, &rules, &self->rules, str_from(entry->code))->counts.of[work]++;
      group_named(arena, &folders, &self->folders, folder)->counts.of[work]++;
      if (work <= WORK_HAZARD) add_obstacle(arena, self, &obstacles, i, entry);
    }
  }
  VEC_SORT(&self->libraries, compare_groups);
  VEC_SORT(&self->rules, compare_groups);
  VEC_SORT(&self->folders, compare_groups);
  VEC_SORT(&self->obstacles, compare_obstacles);
  if (self->least_rocm.version <= OLDEST_ROCM) self->least_rocm = (Bound){OLDEST_ROCM};
  VEC_SORT(&self->least_rocm.names, compare_strs);
  VEC_SORT(&self->gone_from.names, compare_strs);
}

Survey *survey_make(Arena *arena, const FileSet *file_set, const PlanRequest *request) {
  Survey *self = ARENA_NEW(arena, Survey);
  Options options = file_set->files.len
                        ? project_settings(file_set->files.items[0].project)->options
                        : options_default(arena);
  *self = (Survey){file_set,
                   str_concat(arena, options_rocm_name(arena, &options),
                              options.rocm.and_later ? STR(" and later") : STR("")),
                   options.gpus, options.rocm};
  Surveyor surveyor = {arena, self};
  Plan plan = plan_port(arena, file_set,
                        &(PlanRequest){request->with_review, request->renames, .is_streamed = true,
                                       .jobs = request->jobs, .progress = request->progress,
                                       .watcher = {&surveyor, inspect, collect}});
  if (plan.was_cancelled) return NULL;
  self->skipped = plan.skipped;
  self->unported = unported_files(arena, file_set, request->jobs);
  sum_up(arena, self);
  return self;
}
