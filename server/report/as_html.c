/* The report as one page: the totals, the obstacles and the charts. */
#include "base/path.h"
#include "engine/registry.h"
#include "report/html.h"

static const struct {
  const char *label, *meaning;
} WORK_WORDS[] = {
    {"Blockers", "Do not compile, and have no fix."},
    {"Hazards", "Compile, but may compute differently. They have no fix."},
    {"To review", "<code>hipls port --fixes all</code> fixes them, and marks each with a comment."},
    {"Automatic", "<code>hipls port</code> fixes them."},
};

/* Its length is its share of `longest`. */
static void add_bar(StrBuf *out, const Counts *counts, size_t longest) {
  strbuf_add(out, STR("<div class=\"bar\" aria-hidden=\"true\">"));
  for (Work work = 0; work < WORK_NOTE; work++)
    if (counts->of[work]) {
      size_t width = counts->of[work] * 1000 / longest;
      strbuf_format(out, "<i class=\"%s\" style=\"width:%zu.%zu%%\"></i>", work_name(work),
                    width / 10, width % 10);
    }
  strbuf_add(out, STR("</div>"));
}

static void add_totals(StrBuf *out, const Survey *survey, Str title) {
  Arena *arena = out->arena;
  HTML(out, "<header><p class=\"kicker\">CUDA to HIP</p><h1>$</h1>", title);
  strbuf_format(out, "<p>%zu of %s (%s) to port, ", survey->files_with_work,
                str_count(arena, survey->file_count, "file", "files").ptr,
                str_count(arena, survey->lines, "line", "lines").ptr);
  HTML(out, "for $ on", survey->target);
  VEC_EACH (const Str, gpu, &survey->gpus)
    HTML(out, gpu == survey->gpus.items ? " $" : ", $", *gpu);
  HTML(out, ".</p><p id=\"least-rocm\">Minimum ROCm version: $",
       bound_text(arena, &survey->least_rocm));
  if (survey->gone_from.version)
    HTML(out, ", and older than $", bound_text(arena, &survey->gone_from));
  unsigned share = survey_automatic_share(survey);
  strbuf_format(out,
                ".</p></header>\n<section id=\"totals\"><p><b id=\"share\">%u.%u%%</b> of %s can "
                "be ported automatically</p>",
                share / 10, share % 10, survey_share_base(arena, survey).ptr);
  add_bar(out, &survey->counts, counts_total(&survey->counts));
  strbuf_add(out, STR("<div class=\"cards\">"));
  for (Work work = 0; work < WORK_NOTE; work++)
    strbuf_format(out, "<div class=\"%s\"><b>%zu</b><h3>%s</h3><p>%s</p></div>", work_name(work),
                  survey->counts.of[work], WORK_WORDS[work].label, WORK_WORDS[work].meaning);
  strbuf_add(out, STR("</div><p>Nothing was compiled for this report. A port also checks its "
                      "result with Clang, which may find more.</p></section>\n"));
}

static void add_obstacles(StrBuf *out, const Survey *survey, Work work) {
  if (survey->counts.of[work] == 0) return;
  strbuf_format(out,
                "<section id=\"%ss\"><h2>%s</h2><div class=\"scroll\" tabindex=\"0\"><table "
                "class=\"obstacles\"><thead><tr><th class=\"n\">Uses<th "
                "class=\"n\">Files<th>What<th>First at<tbody>",
                work_name(work), WORK_WORDS[work].label);
  VEC_EACH (Obstacle *const, each, &survey->obstacles) {
    const Obstacle *obstacle = *each;
    const ReportedFinding *first = obstacle->first;
    if (first->work != work) continue;
    strbuf_format(out, "<tr><td class=\"n %s\">%zu<td class=\"n\">%zu", work_name(work),
                  obstacle->count, obstacle->files);
    HTML(out, "<td>$ <code class=\"rule\">$</code>", first->message, str_from(first->code));
    Str name = survey->files.items[obstacle->first_file]->name;
    strbuf_format(out, "<td><a href=\"#file-%zu\"", obstacle->first_file);
    HTML(out, " title=\"$\">$", name, path_name(name));
    strbuf_format(out, ":%u</a>\n", first->place.line);
  }
  strbuf_add(out, STR("</table></div></section>\n"));
}

static void add_count_cells(StrBuf *out, const Counts *counts) {
  for (Work work = 0; work < WORK_NOTE; work++)
    if (counts->of[work])
      strbuf_format(out, "<td class=\"n %s\">%zu", work_name(work), counts->of[work]);
    else
      strbuf_add(out, STR("<td class=\"n\">"));
}

static void add_count_headings(StrBuf *out) {
  for (Work work = 0; work < WORK_NOTE; work++)
    strbuf_format(out, "<th class=\"n\">%s", WORK_WORDS[work].label);
}

static void add_chart(StrBuf *out, const char *subject, const GroupVec *groups) {
  size_t longest = 0;
  VEC_EACH (Group *const, group, groups)
    if (counts_total(&(*group)->counts) > longest) longest = counts_total(&(*group)->counts);
  if (longest == 0) return;
  strbuf_format(out,
                "<section id=\"by-%s\"><h2>By %s</h2><div class=\"scroll\" tabindex=\"0\"><table "
                "class=\"chart\"><thead><tr><th>Name<th>Findings",
                subject, subject);
  add_count_headings(out);
  strbuf_add(out, STR("<tbody>"));
  VEC_EACH (Group *const, each, groups) {
    const Group *group = *each;
    if (counts_total(&group->counts) == 0) continue;
    const Rule *rule = strcmp(subject, "rule") == 0 ? rule_find(group->name) : NULL;
    HTML(out, "<tr><th scope=\"row\" title=\"$\">$<td>",
         rule ? str_from(rule_page(rule)->summary) : group->name, group->name);
    add_bar(out, &group->counts, longest);
    add_count_cells(out, &group->counts);
    strbuf_add_char(out, '\n');
  }
  strbuf_add(out, STR("</table></div></section>\n"));
}

static void add_vendored(StrBuf *out, const Survey *survey) {
  if (survey->vendored.len == 0) return;
  strbuf_add(out,
             STR("<section id=\"vendored\"><h2>Vendored code</h2><p>Not counted above.</p><div "
                 "class=\"scroll\"><table><thead><tr><th>Folder<th class=\"n\">Files<th>State"));
  add_count_headings(out);
  strbuf_add(out, STR("<tbody>"));
  for (size_t i = 0; i < survey->file_set->vendored.len; i++) {
    const Vendored *dependency = survey->file_set->vendored.items[i];
    HTML(out, "<tr><td>$", survey_name(out->arena, survey, dependency->folder));
    strbuf_format(out, "<td class=\"n\">%zu<td>", dependency->files);
    if (dependency->is_ported)
      strbuf_add(out, STR("Ported with the project."));
    else
      HTML(out, "$ stays unported; ROCm has $.", dependency->name, dependency->successor);
    add_count_cells(out, &survey->vendored.items[i]->counts);
  }
  strbuf_add(out, STR("</table></div></section>\n"));
}

static void add_skipped(StrBuf *out, const Survey *survey) {
  if (survey->skipped.len == 0) return;
  strbuf_add(out, STR("<section id=\"skipped\"><h2>Skipped files</h2><ul>"));
  VEC_EACH (const Problem, problem, &survey->skipped)
    HTML(out, "<li>$: $", survey_name(out->arena, survey, problem->path), problem->message);
  strbuf_add(out, STR("</ul></section>\n"));
}

static void add_unported(StrBuf *out, const Survey *survey) {
  if (survey->unported.len == 0) return;
  strbuf_add(out,
             STR("<section id=\"unported\"><h2>Files that use CUDA and are not ported</h2><ul>"));
  VEC_EACH (const Unported, file, &survey->unported)
    HTML(out, "<li>$: $", survey_name(out->arena, survey, file->path),
         str_from(unported_reason(file->cause)));
  strbuf_add(out, STR("</ul></section>\n"));
}

Str report_html(Arena *arena, const Survey *survey) {
  StrBuf out = {arena};
  Str title = survey->file_set->base.len ? path_name(survey->file_set->base) : STR("<stdin>");
  HTML(&out,
       "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
       "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
       "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
       "<link rel=\"icon\" href=\"data:,\"><title>$: hipls report</title>\n",
       title);
  strbuf_format(&out, "<style>\n%s</style>\n<main>\n", PAGE_CSS);
  add_totals(&out, survey, title);
  add_obstacles(&out, survey, WORK_BLOCKER);
  add_obstacles(&out, survey, WORK_HAZARD);
  add_skipped(&out, survey);
  add_unported(&out, survey);
  add_chart(&out, "library", &survey->libraries);
  add_chart(&out, "rule", &survey->rules);
  add_chart(&out, "folder", &survey->folders);
  add_vendored(&out, survey);
  html_files(&out, survey);
  strbuf_format(&out,
                "<footer>hipls " HIPLS_VERSION "</footer></main>\n<script>\n%s</script></html>\n",
                PAGE_JS);
  return strbuf_str(&out);
}
