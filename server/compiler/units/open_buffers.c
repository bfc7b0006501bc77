#include "compiler/units/open_buffers.h"

void buffers_add(Buffers *self, Str path, Text *text) {
  if (map_get(&self->texts, path)) return;
  VEC_PUSH(&self->arena, &self->paths, str_copy(&self->arena, path));
  map_put(&self->arena, &self->texts, *VEC_LAST(&self->paths), text_share(text));
}

Buffers buffers_share(const Buffers *self) {
  Buffers copy = {0};
  VEC_EACH (const Str, path, &self->paths) {
    VEC_PUSH(&copy.arena, &copy.paths, str_copy(&copy.arena, *path));
    map_put(&copy.arena, &copy.texts, *VEC_LAST(&copy.paths),
            shared_text_retain(map_get(&self->texts, *path)));
  }
  return copy;
}

void buffers_release(Buffers *self) {
  VEC_EACH (const Str, path, &self->paths) shared_text_release(map_get(&self->texts, *path));
  arena_release(&self->arena);
  *self = (Buffers){0};
}

void buffers_lend(const Buffers *self, const Buffers *earlier, Project *project) {
  const Buffers none = {0};
  if (!earlier) earlier = &none;
  VEC_EACH (const Str, path, &earlier->paths)
    if (!map_get(&self->texts, *path)) project_drop_buffer(project, *path);
  VEC_EACH (const Str, path, &self->paths) {
    const SharedText *text = map_get(&self->texts, *path);
    if (text != map_get(&earlier->texts, *path))
      project_lend_buffer(project, *path, shared_text_bytes(text));
  }
}
