/* write_manual FOLDER: a step of the build. */
#include "base/path.h"
#include "cli/manual/manual.h"
#include "project/files/files.h"

static const struct {
  const char *name;
  Str (*text)(Arena *arena);
} FILES[] = {
    {"hipls.1", man_page},
    {"hipls.bash", bash_completions},
    {"_hipls", zsh_completions},
    {"hipls.fish", fish_completions},
};

int main(int argc, char **argv) {
  if (argc != 2) return complain("usage: write_manual FOLDER");
  Arena arena = {0};
  int err = folder_create(str_from(argv[1]));
  for (size_t i = 0; i < COUNT_OF(FILES) && err == 0; i++)
    err = file_replace(path_resolve(&arena, str_from(argv[1]), str_from(FILES[i].name)),
                       FILES[i].text(&arena), 0644);
  arena_release(&arena);
  return err < 0 ? complain("%s: %s", argv[1], file_error_text(err)) : EXIT_DONE;
}
