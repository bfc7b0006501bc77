/*
 * A tree of sources: its settings, and an index of its includes, names and macros that is filled
 * as files are asked for. All paths are absolute and resolved (base/path.h).
 *
 * Many threads may analyse at once. The calls that change a project need it to themselves.
 */
#pragma once

#include "buildfiles/script/build_tree.h"
#include "engine/analysis.h"
#include "project/index/dependencies.h"
#include "project/index/queries.h"
#include "project/settings/root.h"
#include "project/settings_loader.h"

/* Reads the settings; see Settings.problems. Keeps no reference to its arguments. */
Project *project_new(Str root, const json_t *overrides);
void project_free(Project *self);

Str project_root(const Project *self);
const Settings *project_settings(const Project *self);

/* Whether .hipls.json or a mapping file has changed on disk, so that a new Project is due. */
bool project_settings_changed(const Project *self);

/*
 * Analyses `text` as the contents of `path`, which need not exist and may be empty. The result
 * borrows `text` and the settings, and outlasts any change to the index. A path for which
 * is_build_file() holds is read as a build file.
 */
Analysis *project_analyze(Arena *arena, Project *self, Str path, Str text);

/* The same, told by the compiler which names are the project's. Not for whole ports. */
Analysis *project_analyze_with(Arena *arena, Project *self, Str path, Str text, RangeVec own_names);

/*
 * The same for text that project_read() gave. A header then shares its summary with the index, so
 * the result lasts only until the project changes. A file with nothing of CUDA is not even parsed.
 */
Analysis *project_analyze_as_read(Arena *arena, Project *self, Str path, Str text,
                                  RangeVec own_names);

/* The same for a build file, whose build has `module` even if that is not on disk yet. */
Analysis *project_analyze_build_file(Arena *arena, Project *self, Str path, Str text,
                                     CMakeModulePlace module);

/* Runs `check` over C++ in place of the rules; see AnalysisInput. The result borrows `source`. */
Analysis *project_check(Arena *arena, Project *self, Str path, const Source *source,
                        void (*check)(RuleContext *cx, const void *argument), const void *argument);

/* Has project_analyze_with() note in `log` what it reads, until this is called with NULL. Only one
 * thread may analyse meanwhile. */
void project_log_dependencies(Project *self, DependencyLog *log);

/* A fault of the compile commands that the index has met, or NULL. Not while others analyse. */
const Problem *project_flag_problem(const Project *self);

/* Spares the index a walk of its own: `paths` are a walk's sources, in order, and the rest. */
void project_adopt_files(Project *self, const StrVec *paths);

/* Changes. An unsaved buffer replaces its file; `text` must last until the next of these. */
void project_lend_buffer(Project *self, Str path, Str text);
void project_drop_buffer(Project *self, Str path);

/* Forgets what it knows of files that changed on disk, at one stat() each. True if any did. */
bool project_refresh(Project *self);

/* The same, and returns those files. Their paths last as long as the project. */
StrVec project_refresh_paths(Arena *arena, Project *self);

/* The same, and walks the tree anew when next needed: for files that came or went. */
void project_rescan(Project *self);
