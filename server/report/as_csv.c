/* The report as CSV (RFC 4180): a row for each finding, the most pressing first. */
#include "base/utf8.h"
#include "report/survey.h"

static void add_cell(StrBuf *out, Str text, const char *after) {
  text = utf8_repair(out->arena, text);
  strbuf_add_char(out, '"');
  /* A spreadsheet would run it as a formula, even in quotes. */
  Str start = str_trim(text);
  if (start.len && (start.ptr != text.ptr || str_find_char(STR("=+-@"), start.ptr[0]) != STR_NPOS))
    strbuf_add_char(out, '\'');
  for (size_t i = 0; i < text.len; i++) {
    if (text.ptr[i] == '"') strbuf_add_char(out, '"');
    strbuf_add_char(out, (char)(text.ptr[i] ? text.ptr[i] : ' '));
  }
  strbuf_add_char(out, '"');
  strbuf_add(out, str_from(after));
}

Str report_csv(Arena *arena, const Survey *survey) {
  StrBuf out = {arena};
  strbuf_add(&out, STR("file,line,column,severity,code,work,library,message,vendored\r\n"));
  for (Work work = 0; work < WORK_KINDS; work++)
    VEC_EACH (FileSurvey *const, file, &survey->files)
      VEC_EACH (const ReportedFinding, entry, &(*file)->entries) {
        if (entry->work != work) continue;
        add_cell(&out, (*file)->name, ",");
        strbuf_format(&out, "%u,%u,%s,%s,%s,", entry->place.line, entry->place.column,
                      severity_name(entry->severity), entry->code, work_name(work));
        add_cell(&out, entry->library, ",");
        add_cell(&out, entry->message, ",");
        add_cell(&out, (*file)->vendored ? (*file)->vendored->name : STR(""), "\r\n");
      }
  return strbuf_str(&out);
}
