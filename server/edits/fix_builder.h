/* Adds edits to a fix. Ranges are bytes of the analysed file, and edits borrow their text. */
#pragma once

#include "edits/finding.h"
#include "syntax/query.h"

/* An empty `text` deletes the range. "\n" in it means the file's line end. */
void fix_replace(Arena *arena, Fix *fix, Range range, Str text);
void fix_insert(Arena *arena, Fix *fix, uint32_t offset, Str text);

/* In `pattern`, "$0" and so on stand for the `count` ranges of `kept`; see Edit. */
void fix_rewrite(Arena *arena, Fix *fix, Range range, Str pattern, const Range *kept, size_t count);

/* The same for one range that is kept whole: "(void *)($0)". */
void fix_wrap(Arena *arena, Fix *fix, Range range, Str pattern);

/* Also takes the blanks after `range`, or its lines if nothing else is on them. */
void fix_delete(Arena *arena, Fix *fix, Str text, Range range);

/* The same for a whole directive, without a comment after it. */
void fix_delete_directive(Arena *arena, Fix *fix, const Source *source, const Directive *directive);

/* Takes the argument at `index`, from 0, out of its list, with a comma. */
void fix_delete_argument(Arena *arena, Fix *fix, const Source *source, const SpanVec *arguments,
                         size_t index);

/* Whether `span` can be put under an #if: it is no part of a macro, and splits no other #if. */
bool can_keep_for_nvidia(const Source *source, Span span);

/* Puts `span` under an #ifndef of `macro`. */
void fix_keep_from(Arena *arena, Fix *fix, const Source *source, Span span, const char *macro);

static inline void fix_keep_for_nvidia(Arena *arena, Fix *fix, const Source *source, Span span) {
  fix_keep_from(arena, fix, source, span, "__HIP_PLATFORM_AMD__");
}

/* Says what the file must have before the offset `needed_at`. It borrows `name`. */
void fix_require(Arena *arena, Fix *fix, RequirementKind kind, Str name, uint32_t needed_at);

/* Wraps a part of a condition in `pattern`, as $0. An #ifdef becomes an #if, and $0 all its test.
 */
void fix_wrap_test(Arena *arena, Fix *fix, const Source *source, Span test, Str pattern);
