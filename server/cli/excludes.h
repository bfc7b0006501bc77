/* `--exclude`, which takes a path as the shell completes it, and also a pattern as in .gitignore.
 */
#pragma once

#include "cli/arguments.h"
#include "port/file_set.h"

/* A new reference: the flags' settings, with a pattern for each excluded path below `root`. */
json_t *overrides_for_root(const Invocation *invocation, Str root);

/* Whether an `--exclude` names this very folder by its path. */
bool is_excluded_by_path(const Invocation *invocation, Str folder);

/* Warns of each `--exclude` that kept nothing out of the folders of `tree`. */
void tell_idle_excludes(const Invocation *invocation, const FileSet *file_set);
