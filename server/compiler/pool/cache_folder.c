#include "compiler/pool/cache_folder.h"

#include "base/path.h"

#include <stdlib.h>
#include <uv.h>

/* Not uv_os_homedir(), which is not thread safe. */
static Str home_folder(Arena *arena) {
  Str home = str_from(getenv("HOME"));
  uv_passwd_t user;
  if (home.len || uv_os_get_passwd(&user) < 0) return home;
  home = str_copy(arena, str_from(user.homedir));
  uv_os_free_passwd(&user);
  return home;
}

Str cache_folder(Arena *arena) {
  Str cache = str_from(getenv("XDG_CACHE_HOME"));
  if (path_is_absolute(cache)) return path_resolve(arena, cache, STR("hipls"));
  Str home = home_folder(arena);
  return path_is_absolute(home) ? path_resolve(arena, home, STR(".cache/hipls")) : STR("");
}
