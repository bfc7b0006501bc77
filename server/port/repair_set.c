#include "port/repair_set.h"

#include "base/strbuf.h"

/* A repair can uncover an error that needs another. Real code settles in two or three rounds. */
enum { MOST_ROUNDS = 12 };

typedef struct {
  RepairProposal proposal;
  StrVec places, errors; /* that asked for it */
  unsigned round;
} AppliedRepair;

static RepairPart *part_in(Arena *arena, RepairProposal *self, const ProposedRepair *repair,
                           const PortedFile *file, Range range) {
  VEC_EACH (RepairPart, part, &self->parts)
    if (str_eq(part->path, file->path)) return part;
  const Finding *error = repair->finding;
  Fix *fix = ARENA_NEW(arena, Fix);
  *fix = (Fix){repair->fix->kind, str_copy(arena, repair->fix->title),
               str_copy(arena, repair->fix->check), .bulk = true};
  /* A review comment goes above the finding, so that must be where the edit is. */
  bool is_at_error = file == repair->origin && (range.end == 0 || fix->kind == FIX_SAFE);
  Finding *finding = ARENA_NEW(arena, Finding);
  *finding = (Finding){is_at_error ? error->range : range, error->rule, error->severity,
                       str_copy(arena, repair->message)};
  VEC_PUSH(arena, &finding->fixes, fix);
  VEC_PUSH(arena, &self->parts,
           (RepairPart){str_copy(arena, file->path), file->text_digest, finding});
  return VEC_LAST(&self->parts);
}

RepairProposal repair_proposal_of(Arena *arena, const ProposedRepair *repair) {
  RepairProposal self = {.place = str_copy(arena, repair->id.place),
                         .error = str_copy(arena, repair->id.error),
                         .kind = repair->fix->kind};
  StrBuf identity = {arena};
  for (size_t i = 0; i < repair->fix->edits.len; i++) {
    const Edit *edit = &repair->fix->edits.items[i];
    const PortedFile *file = repair->edited_files[i];
    Fix *fix = part_in(arena, &self, repair, file, edit->range)->finding->fixes.items[0];
    VEC_PUSH(arena, &fix->edits, (Edit){edit->range, str_copy(arena, edit->text)});
    strbuf_format(&identity, "%s:%u-%u:%zu:%.*s", file->path.ptr, edit->range.start,
                  edit->range.end, edit->text.len, STR_ARG(edit->text));
  }
  if (self.parts.len == 0) part_in(arena, &self, repair, repair->origin, (Range){0});
  const RepairPart *first = self.parts.items;
  VEC_EACH (const Requirement, requirement, &repair->fix->requirements) {
    VEC_PUSH(arena, &first->finding->fixes.items[0]->requirements,
             (Requirement){requirement->kind, str_copy(arena, requirement->name),
                           requirement->needed_at});
    strbuf_format(&identity, "%s:%d:%.*s:%u", first->path.ptr, requirement->kind,
                  STR_ARG(requirement->name), requirement->needed_at);
  }
  self.identity = strbuf_str(&identity);
  return self;
}

bool repair_set_would_take(const RepairSet *self, const RepairProposal *proposal) {
  VEC_EACH (const RepairPart, part, &proposal->parts)
    if (!map_get(self->editable, part->path)) return false;
  return !map_get(&self->refused, proposal->identity) && !map_get(&self->refused, proposal->place);
}

static void mark_changed(Arena *arena, Map *changed, const RepairProposal *proposal) {
  VEC_EACH (const RepairPart, part, &proposal->parts) map_add(arena, changed, part->path);
}

static bool has_all(const Map *set, const StrVec *keys) {
  VEC_EACH (const Str, key, keys)
    if (!map_get(set, *key)) return false;
  return true;
}

static bool reads_any(const UnitFeedback *unit, const Map *paths) {
  VEC_EACH (const MapEntry, path, paths)
    if (map_get(&unit->files, path->key)) return true;
  return false;
}

static bool has_broken_a_unit(const AppliedRepair *repair, const UnitFeedbackVec *units) {
  VEC_EACH (const UnitFeedback *const, unit, units)
    VEC_EACH (const RepairPart, part, &repair->proposal.parts)
      if ((*unit)->was_clean && (*unit)->errors.len && repair->round > (*unit)->earlier_round &&
          map_get(&(*unit)->files, part->path))
        return true;
  return false;
}

/* If `is_last`, no further repair can follow, so any error that is left in its place counts. */
static void take_back(RepairSet *self, const UnitFeedbackVec *units, bool is_last, Map *changed) {
  Arena *arena = self->arena;
  Map errors = {0};
  VEC_EACH (const UnitFeedback *const, unit, units)
    VEC_EACH (const CompilerErrorId, id, &(*unit)->errors)
      map_add(arena, &errors, is_last ? id->place : id->error);
  VEC_EACH (MapEntry, entry, &self->applied) {
    const AppliedRepair *repair = entry->value;
    if (!repair) continue;
    if (!has_all(&errors, is_last ? &repair->places : &repair->errors) &&
        !has_broken_a_unit(repair, units))
      continue;
    map_add(arena, &self->refused, entry->key);
    mark_changed(arena, changed, &repair->proposal);
    entry->value = NULL;
  }
}

static int compare_proposals(const void *left, const void *right) {
  const RepairProposal *a = *(const RepairProposal *const *)left,
                       *b = *(const RepairProposal *const *)right;
  int order = str_compare(a->place, b->place);
  if (order == 0) order = str_compare(a->identity, b->identity);
  return order ? order : str_compare(a->error, b->error);
}

static void apply(RepairSet *self, const RepairProposal *proposal, Map *changed) {
  void **slot = map_slot(self->arena, &self->applied, proposal->identity);
  AppliedRepair *repair = *slot;
  if (repair && repair->round != self->round) return; /* and it has not helped here */
  if (!repair) {
    repair = *slot = ARENA_NEW(self->arena, AppliedRepair);
    *repair = (AppliedRepair){*proposal, .round = self->round};
    mark_changed(self->arena, changed, proposal);
  }
  VEC_PUSH(self->arena, &repair->places, proposal->place);
  VEC_PUSH(self->arena, &repair->errors, proposal->error);
}

static void take_proposals(RepairSet *self, const UnitFeedbackVec *units, Map *changed) {
  VEC(const RepairProposal *) proposals = {0};
  VEC_EACH (const UnitFeedback *const, unit, units) {
    if (reads_any(*unit, changed)) continue; /* its errors may come from what was taken back */
    VEC_EACH (const RepairProposal, proposal, &(*unit)->proposals)
      if (repair_set_would_take(self, proposal) &&
          (proposal->kind == FIX_SAFE || self->with_review))
        VEC_PUSH(self->arena, &proposals, proposal);
  }
  VEC_SORT(&proposals, compare_proposals);
  /* Different repairs of one place, as from two instantiations of a template, leave the error. */
  for (size_t i = 1; i < proposals.len; i++)
    if (str_eq(proposals.items[i - 1]->place, proposals.items[i]->place) &&
        !str_eq(proposals.items[i - 1]->identity, proposals.items[i]->identity))
      map_add(self->arena, &self->refused, proposals.items[i]->place);
  VEC_EACH (const RepairProposal *const, proposal, &proposals)
    if (repair_set_would_take(self, *proposal)) apply(self, *proposal, changed);
}

static void list_by_path(RepairSet *self, const Map *changed) {
  Arena *arena = self->arena;
  VEC_EACH (const MapEntry, path, changed)
    map_put(arena, &self->by_path, path->key, ARENA_NEW(arena, FileRepairs));
  VEC_EACH (const MapEntry, entry, &self->applied) {
    const AppliedRepair *repair = entry->value;
    if (!repair) continue;
    VEC_EACH (const RepairPart, part, &repair->proposal.parts) {
      if (!map_get(changed, part->path)) continue;
      FileRepairs *repairs = map_get(&self->by_path, part->path);
      if (repairs->findings.len == 0) repairs->text_digest = part->text_digest;
      if (repairs->text_digest == part->text_digest)
        VEC_PUSH(arena, &repairs->findings, part->finding);
    }
  }
}

Map repair_set_update(RepairSet *self, const UnitFeedbackVec *units) {
  Map changed = {0};
  self->round++;
  take_back(self, units, false, &changed);
  if (self->round <= MOST_ROUNDS) take_proposals(self, units, &changed);
  if (changed.len == 0) take_back(self, units, true, &changed);
  list_by_path(self, &changed);
  return changed;
}
