#include "compiler/doctor/doctor.h"
#include "base/path.h"
#include "cli/arguments.h"
#include "project/files/files.h"
#include "project/toolchain/rocm.h"

/* A gap is news, not a failure: hipls works without all of them. */
static void print_report(void *status, Str text) {
  print_out(text);
  *(int *)status = EXIT_DONE;
}

static int run(Invocation *invocation) {
  Arena *arena = invocation->arena;
  if (invocation->operands.len > 1) return complain("doctor takes one folder at most");
  Str folder = path_resolve(arena, current_folder(arena),
                            invocation->operands.len ? invocation->operands.items[0] : STR(""));
  FileType type = file_info(folder).type;
  if (type == FILE_MISSING) return complain("%s: no such file or directory", folder.ptr);
  if (type != FILE_FOLDER) folder = path_folder(folder);
  uv_loop_t loop;
  int err = uv_loop_init(&loop), status = EXIT_BAD_USE;
  if (err < 0) return complain("%s", uv_strerror(err));

  Project *project = project_new(project_find_root(arena, folder, folder), invocation->overrides);
  Pool *pool = pool_new(&loop, &(PoolOptions){rocm_trusted(arena, invocation->overrides,
                                                           project_settings(project)->rocm_path)});
  doctor_start(pool, project, print_report, &status);
  uv_run(&loop, UV_RUN_DEFAULT);
  pool_close(pool);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  project_free(project);
  return status;
}

const Command command_doctor = {
    "doctor", "[FOLDER]",
    "Show which tools hipls finds on this machine, and how to get the missing ones.", NULL, run};
