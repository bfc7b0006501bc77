#include "lsp/features/actions.h"

#include "base/lines.h"
#include "edits/rule.h"
#include "engine/actions.h"

/* A menu is no place for every finding of a long selection. */
enum { MOST_FINDINGS = 40, MOST_SUBJECTS = 4 };

typedef struct {
  Arena *arena;
  const Analysis *shown, *plain;
  FindingVec near;
  ActionVec actions;
} Menu;

FindingVec findings_touching(Arena *arena, const Analysis *analysis, Range range) {
  FindingVec found = {0};
  VEC_EACH (Finding *const, finding, &analysis->findings) {
    if ((*finding)->range.start > range.end) break;
    if (range_touches((*finding)->range, range)) VEC_PUSH(arena, &found, *finding);
  }
  return found;
}

FindingVec findings_near(Arena *arena, const Analysis *analysis, Range range) {
  FindingVec found = findings_touching(arena, analysis, range);
  Str text = analysis->source->text;
  if (found.len || range.start > text.len) return found;
  return findings_touching(arena, analysis,
                           (Range){line_start(text, range.start), line_end(text, range.start)});
}

static size_t count_safe_fixes(const Analysis *analysis, const Action *bulk) {
  size_t count = 0;
  VEC_EACH (Finding *const, finding, &analysis->findings) {
    if (bulk->within && !range_touches(*bulk->within, (*finding)->range)) continue;
    if (bulk->subject.len && !str_eq(bulk->subject, (*finding)->subject)) continue;
    const Fix *fix = finding_bulk_fix(*finding);
    count += fix && fix->kind == FIX_SAFE;
  }
  return count;
}

static void offer_bulk(Menu *menu, Action action, size_t least) {
  size_t count = count_safe_fixes(menu->plain, &action);
  if (count < least) return;
  action.title = str_format(menu->arena, "%.*s (%s)", STR_ARG(action.title),
                            str_count(menu->arena, count, "fix", "fixes").ptr);
  VEC_PUSH(menu->arena, &menu->actions, action);
}

static void offer_part(Menu *menu, Str title, Range range) {
  Range *within = ARENA_NEW(menu->arena, Range);
  *within = range;
  offer_bulk(menu, (Action){KIND_QUICK_FIX, title, .within = within}, 2);
}

/* Some clients apply a fix with no question, so the title is the place for its risk. */
static Str title_of(Arena *arena, const Fix *fix) {
  if (fix->kind == FIX_SAFE || fix->check.len == 0) return fix->title;
  return str_format(arena, "%.*s (review: %.*s)", STR_ARG(fix->title), STR_ARG(fix->check));
}

static void offer_fixes(Menu *menu) {
  VEC_EACH (Finding *const, finding, &menu->near)
    VEC_EACH (Fix *const, each, &(*finding)->fixes) {
      const Fix *fix = *each;
      /* What it rests on is fixed in another file. */
      if (!fix->edits.len && !patch_fix(menu->arena, menu->shown, fix).edits.len) continue;
      bool is_preferred = fix->kind == FIX_SAFE && (fix->bulk || (*finding)->fixes.len == 1);
      VEC_PUSH(menu->arena, &menu->actions,
               (Action){KIND_QUICK_FIX, title_of(menu->arena, fix), *finding, is_preferred, fix});
    }
}

static void offer_every_use(Menu *menu) {
  StrVec subjects = {0};
  VEC_EACH (Finding *const, finding, &menu->near) {
    Str subject = (*finding)->subject;
    if (subject.len == 0 || strvec_contains(&subjects, subject)) continue;
    if (subjects.len == MOST_SUBJECTS) return;
    VEC_PUSH(menu->arena, &subjects, subject);
    Str title = str_concat(menu->arena, STR("Port every use of "), subject);
    offer_bulk(menu, (Action){KIND_QUICK_FIX, title, *finding, .subject = subject}, 2);
  }
}

static void offer_function(Menu *menu) {
  const Source *source = menu->plain->source;
  TokenId token = source_token_at(source, menu->near.items[0]->range.start);
  const Function *function = token ? source_function_of(source, token) : NULL;
  if (!function) return;
  offer_part(menu,
             str_concat(menu->arena, STR("Port the function "), token_text(source, function->name)),
             span_range(source, function->tokens));
}

static void offer_silence(Menu *menu) {
  StrVec codes = {0};
  VEC_EACH (Finding *const, finding, &menu->near) {
    Str code = str_from((*finding)->rule->code);
    if ((*finding)->severity == SEVERITY_OFF || strvec_contains(&codes, code)) continue;
    VEC_PUSH(menu->arena, &codes, code);
    const Fix *fix = action_silence(menu->arena, menu->shown, *finding);
    VEC_PUSH(menu->arena, &menu->actions,
             (Action){KIND_QUICK_FIX, fix->title, *finding, .fix = fix});
  }
}

ActionVec actions_at(Arena *arena, Document *document, Range range) {
  if (document_obstacle(document) || document->is_raw) return (ActionVec){0};
  Menu menu = {arena, document_analysis(document), document_plain_analysis(document)};
  menu.near = findings_near(arena, menu.shown, range);
  if (menu.near.len > MOST_FINDINGS) menu.near.len = MOST_FINDINGS;
  bool may_port = configuration_obstacle(arena, document_project(document)).len == 0;
  Str whole_file = STR("Port this file to HIP");

  if (may_port && range.start < range.end)
    offer_part(&menu, STR("Port the selection"), selection_reach(range));
  offer_fixes(&menu);
  if (may_port && menu.near.len) {
    offer_every_use(&menu);
    offer_function(&menu);
    offer_bulk(&menu, (Action){KIND_QUICK_FIX, whole_file}, 1);
  }
  if (may_port) offer_bulk(&menu, (Action){KIND_FIX_ALL, whole_file}, 1);
  const Fix *launch = document->client->workspace.is_active
                          ? action_convert_launch(arena, menu.shown, range.start)
                          : NULL;
  if (launch) VEC_PUSH(arena, &menu.actions, (Action){KIND_REWRITE, launch->title, .fix = launch});
  offer_silence(&menu);
  return menu.actions;
}

Patch action_patch(Arena *arena, Document *document, const Action *action) {
  if (action->fix) return patch_fix(arena, document_analysis(document), action->fix);
  return patch_port(arena, document_plain_analysis(document),
                    &(PortRequest){.within = action->within, .subject = action->subject});
}
