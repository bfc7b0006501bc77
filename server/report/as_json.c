/* The report as JSON. docs/cli.md lists the fields, which later releases only add to. */
#include "protocol/json_writer.h"
#include "report/survey.h"

static void put_text(JsonWriter *out, const char *key, const char *text) {
  put_string(out, key, str_from(text));
}

static void put_count(JsonWriter *out, const char *key, size_t count) {
  put_int(out, key, (int64_t)count);
}

static void put_counts(JsonWriter *out, const Counts *counts) {
  begin_object(out, "counts");
  for (Work work = 0; work < WORK_KINDS; work++) put_count(out, work_name(work), counts->of[work]);
  end_object(out);
}

static void put_texts(JsonWriter *out, const char *key, const StrVec *texts) {
  begin_array(out, key);
  VEC_EACH (const Str, text, texts) put_string(out, NULL, *text);
  end_array(out);
}

static void put_version(JsonWriter *out, const char *key, Version version) {
  put_string(out, key, str_format(out->text.arena, "%d.%d", VERSION_ARG(version)));
}

static void put_bound(JsonWriter *out, const char *key, const Bound *bound) {
  if (!bound->version) {
    put_raw(out, key, STR("null"));
    return;
  }
  begin_object(out, key);
  put_version(out, "version", bound->version);
  put_texts(out, "names", &bound->names);
  end_object(out);
}

static void put_groups(JsonWriter *out, const char *key, const GroupVec *groups) {
  begin_array(out, key);
  VEC_EACH (Group *const, group, groups) {
    begin_object(out, NULL);
    put_string(out, "name", (*group)->name);
    put_counts(out, &(*group)->counts);
    end_object(out);
  }
  end_array(out);
}

static void put_entry_members(JsonWriter *out, const ReportedFinding *entry) {
  put_int(out, "line", entry->place.line);
  put_int(out, "column", entry->place.column);
  put_text(out, "severity", severity_name(entry->severity));
  put_text(out, "code", entry->code);
  put_string(out, "library", entry->library);
  put_text(out, "work", work_name(entry->work));
  put_string(out, "message", entry->message);
}

static void put_obstacles(JsonWriter *out, const Survey *survey, const char *key, Work work) {
  begin_array(out, key);
  VEC_EACH (Obstacle *const, obstacle, &survey->obstacles) {
    if ((*obstacle)->first->work != work) continue;
    begin_object(out, NULL);
    put_count(out, "count", (*obstacle)->count);
    put_count(out, "fileCount", (*obstacle)->files);
    put_string(out, "file", survey->files.items[(*obstacle)->first_file]->name);
    put_entry_members(out, (*obstacle)->first);
    end_object(out);
  }
  end_array(out);
}

static void put_files(JsonWriter *out, const Survey *survey) {
  begin_array(out, "files");
  VEC_EACH (FileSurvey *const, each, &survey->files) {
    const FileSurvey *file = *each;
    begin_object(out, NULL);
    put_string(out, "name", file->name);
    put_count(out, "lines", file->lines);
    if (file->vendored)
      put_string(out, "vendored", survey_name(out->text.arena, survey, file->vendored->folder));
    put_counts(out, &file->counts);
    begin_array(out, "findings");
    VEC_EACH (const ReportedFinding, entry, &file->entries) {
      begin_object(out, NULL);
      put_entry_members(out, entry);
      end_object(out);
    }
    end_array(out);
    end_object(out);
  }
  end_array(out);
}

static void put_vendored(JsonWriter *out, const Survey *survey) {
  begin_array(out, "vendored");
  for (size_t i = 0; i < survey->file_set->vendored.len; i++) {
    const Vendored *dependency = survey->file_set->vendored.items[i];
    begin_object(out, NULL);
    put_string(out, "name", dependency->name);
    put_string(out, "folder", survey_name(out->text.arena, survey, dependency->folder));
    put_count(out, "fileCount", dependency->files);
    put_bool(out, "ported", dependency->is_ported);
    if (dependency->successor.len) put_string(out, "successor", dependency->successor);
    put_counts(out, &survey->vendored.items[i]->counts);
    end_object(out);
  }
  end_array(out);
}

void put_unported(JsonWriter *out, Str name, const Unported *file) {
  begin_object(out, NULL);
  put_string(out, "file", name);
  put_text(out, "cause", unported_cause_name(file->cause));
  put_text(out, "reason", unported_reason(file->cause));
  end_object(out);
}

Str report_json(Arena *arena, const Survey *survey) {
  JsonWriter out = {{arena}};
  begin_object(&out, NULL);
  put_int(&out, "version", 1);
  put_string(&out, "root", survey->file_set->base);
  put_string(&out, "target", survey->target);
  put_version(&out, "rocm", survey->rocm.version);
  put_bool(&out, "andLater", survey->rocm.and_later);
  put_texts(&out, "arch", &survey->gpus);
  put_count(&out, "fileCount", survey->file_count);
  put_count(&out, "filesToPort", survey->files_with_work);
  put_count(&out, "lines", survey->lines);
  put_counts(&out, &survey->counts);
  unsigned share = survey_automatic_share(survey);
  put_raw(&out, "automaticShare", str_format(arena, "%u.%03u", share / 1000, share % 1000));
  put_bound(&out, "leastRocm", &survey->least_rocm);
  put_bound(&out, "goneFromRocm", &survey->gone_from);
  put_obstacles(&out, survey, "blockers", WORK_BLOCKER);
  put_obstacles(&out, survey, "hazards", WORK_HAZARD);
  put_groups(&out, "libraries", &survey->libraries);
  put_groups(&out, "rules", &survey->rules);
  put_groups(&out, "folders", &survey->folders);
  put_files(&out, survey);
  put_vendored(&out, survey);
  begin_array(&out, "skipped");
  VEC_EACH (const Problem, problem, &survey->skipped) {
    begin_object(&out, NULL);
    put_string(&out, "file", survey_name(arena, survey, problem->path));
    put_string(&out, "reason", problem->message);
    end_object(&out);
  }
  end_array(&out);
  begin_array(&out, "unported");
  VEC_EACH (const Unported, file, &survey->unported)
    put_unported(&out, survey_name(arena, survey, file->path), file);
  end_array(&out);
  end_object(&out);
  strbuf_add_char(&out.text, '\n');
  return strbuf_str(&out.text);
}
