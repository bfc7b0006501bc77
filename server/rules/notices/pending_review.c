#include "base/lines.h"
#include "edits/hipls_comments.h"
#include "rules/context.h"

static void check(RuleContext *cx) {
  MarkVec marks = marks_find(cx->arena, cx->source, STR(REVIEW_MARK));
  VEC_EACH (const Mark, mark, &marks) {
    Str reason = str_trim(str_slice(mark->rest, 0, line_end(mark->rest, 0)));
    Finding *finding = report(cx, SEVERITY_HINT, mark->comment, "Still to be reviewed%s%.*s",
                              reason.len ? ": " : "", STR_ARG(reason));
    Fix *fix = add_safe_fix(cx, finding, STR("Mark as reviewed"));
    fix_delete(cx->arena, fix, cx->source->text, mark->comment);
    fix->bulk = false;
  }
}

const Rule rule_pending_review = {
    .code = "pending-review",
    .check = check,
};
