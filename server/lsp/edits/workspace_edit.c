#include "lsp/edits/workspace_edit.h"

#include "lsp/edits/other_files.h"
#include "protocol/values.h"

#define REVIEW_ID "review"

EditSet edit_set_begin(Arena *arena, Client *client) {
  EditSet self = {arena, client, {{arena}}};
  begin_object(&self.out, NULL);
  if (client->can.document_changes)
    begin_array(&self.out, "documentChanges");
  else
    begin_object(&self.out, "changes");
  return self;
}

static void begin_file(EditSet *self, Str uri, const Document *open) {
  JsonWriter *out = &self->out;
  VEC_PUSH(self->arena, &self->uris, str_copy(self->arena, uri));
  self->file_count++;
  if (!self->client->can.document_changes) {
    put_key(out, uri);
    begin_array(out, NULL);
    return;
  }
  begin_object(out, NULL);
  begin_object(out, "textDocument");
  put_string(out, "uri", uri);
  if (open)
    put_int(out, "version", open->version);
  else
    put_raw(out, "version", STR("null"));
  end_object(out);
  begin_array(out, "edits");
}

static void end_file(EditSet *self) {
  end_array(&self->out);
  if (self->client->can.document_changes) end_object(&self->out);
}

void edit_set_add_edits(EditSet *self, Document *document, const Patch *patch,
                        const bool *needs_review) {
  if (patch->edits.len == 0) return;
  JsonWriter *out = &self->out;
  begin_file(self, document->uri, document->is_open ? document : NULL);
  VEC_EACH (const TextEdit, edit, &patch->edits) {
    begin_object(out, NULL);
    put_range(out, "range", document->text, edit->range);
    put_string_verbatim(out, "newText", edit->text);
    if (needs_review && needs_review[edit - patch->edits.items]) {
      put_string(out, "annotationId", STR(REVIEW_ID));
      self->has_reviews = true;
    }
    end_object(out);
  }
  end_file(self);
}

static void add_change(EditSet *self, const Change *change) {
  if (change->is_new) {
    if (client_creates_files(self->client)) edit_set_create_file(self, change->path, change->after);
    return;
  }
  Document *open = document_with_path(self->client, change->path);
  Document *other = open ? open : document_of_bytes(self->client, change->path, change->before);
  Patch patch = document_adopt_patch(self->arena, other, change->before, &change->patch);
  if (!other->is_raw) edit_set_add_edits(self, other, &patch, NULL);
  if (!open) document_free(other);
}

void edit_set_add_patch(EditSet *self, Document *document, const Patch *patch) {
  edit_set_add_edits(self, document, patch, NULL);
  ChangeVec others = changes_elsewhere(self->arena, self->client, patch);
  VEC_EACH (const Change, change, &others) add_change(self, change);
}

static Str put_operation(EditSet *self, const char *kind, Str path) {
  Str uri = client_uri(self->arena, self->client, path);
  begin_object(&self->out, NULL);
  put_string(&self->out, "kind", str_from(kind));
  put_string(&self->out, "uri", uri);
  end_object(&self->out);
  return uri;
}

void edit_set_create_file(EditSet *self, Str path, Str text) {
  begin_file(self, put_operation(self, "create", path), NULL);
  begin_object(&self->out, NULL);
  put_line_start(&self->out, "range", 0);
  put_string(&self->out, "newText", text);
  end_object(&self->out);
  end_file(self);
}

static bool starts_line(Str text, size_t at) { return at == 0 || text.ptr[at - 1] == '\n'; }

void edit_set_replace_text(EditSet *self, Document *document, Str text) {
  Str old = text_bytes(document->text);
  size_t head = 0, tail = 0, shorter = old.len < text.len ? old.len : text.len;
  while (head < shorter && old.ptr[head] == text.ptr[head]) head++;
  while (!starts_line(old, head)) head--;
  while (head + tail < shorter && old.ptr[old.len - 1 - tail] == text.ptr[text.len - 1 - tail])
    tail++;
  while (tail && !(starts_line(old, old.len - tail) && starts_line(text, text.len - tail))) tail--;
  Patch patch = {0};
  VEC_PUSH(self->arena, &patch.edits,
           (TextEdit){{(uint32_t)head, (uint32_t)(old.len - tail)},
                      str_slice(text, head, text.len - tail)});
  edit_set_add_edits(self, document, &patch, NULL);
}

Str edit_set_end(EditSet *self) {
  if (self->client->can.document_changes)
    end_array(&self->out);
  else
    end_object(&self->out);
  if (self->has_reviews)
    put_raw(&self->out, "changeAnnotations",
            STR("{\"" REVIEW_ID
                "\":{\"label\":\"Fixes that need review\",\"needsConfirmation\":true,"
                "\"description\":\"A hipls-review comment at each fix says what to check.\"}}"));
  end_object(&self->out);
  return json_written(&self->out);
}
