/* The words of the `mismatch` column. */
#include "mappings/sheet.h"

/* Each kind's word, and the separators of the numbers that follow it. */
static const char FORMS[][2][9] = {
    [MISMATCH_COUNT] = {"count", ":"},  [MISMATCH_TYPE] = {"type", ":/"},
    [MISMATCH_CONST] = {"const", ":/"}, [MISMATCH_ORDER] = {"order", ":"},
    [MISMATCH_RESULT] = {"result", ""}, [MISMATCH_OVERLOAD] = {"overload", ""},
    [MISMATCH_FIELDS] = {"fields", ""}, [MISMATCH_LAYOUT] = {"layout", ":"},
    [MISMATCH_TAG] = {"tag", ""},
};

static bool take_number(Str *rest, char separator, unsigned *number) {
  enum { MOST_DIGITS = 3 };
  if (rest->len < 2 || rest->ptr[0] != separator || !is_digit(rest->ptr[1])) return false;
  size_t at = 1;
  for (*number = 0; at < rest->len && at <= MOST_DIGITS && is_digit(rest->ptr[at]); at++)
    *number = *number * 10 + (unsigned)(rest->ptr[at] - '0');
  *rest = str_skip(*rest, at);
  return true;
}

bool mismatch_parse(Str word, Mismatch *mismatch) {
  size_t kind = 0;
  while (kind < COUNT_OF(FORMS) && !str_starts_with(word, str_from(FORMS[kind][0]))) kind++;
  if (kind == COUNT_OF(FORMS)) return false;
  *mismatch = (Mismatch){(MismatchKind)kind};
  Str rest = str_skip(word, strlen(FORMS[kind][0]));
  for (const char *separator = FORMS[kind][1]; *separator; separator++)
    if (!take_number(&rest, *separator, separator[1] ? &mismatch->place : &mismatch->count))
      return false;
  take_number(&rest, '@', &mismatch->major);
  bool has_place = kind == MISMATCH_TYPE || kind == MISMATCH_CONST;
  return !rest.len && (!has_place || (mismatch->place && mismatch->place <= mismatch->count));
}

static bool holds_in(const Mismatch *mismatch, RocmTarget target) {
  if (!mismatch->major) return true;
  return target.version < VERSION(mismatch->major + 1, 0) &&
         (target.and_later || target.version >= VERSION(mismatch->major, 0));
}

bool mapping_next_mismatch(Str *rest, RocmTarget target, Mismatch *mismatch) {
  while (rest->len)
    if (mismatch_parse(str_cut(rest, ' '), mismatch) && holds_in(mismatch, target)) return true;
  return false;
}

bool mapping_has_mismatch(const Mapping *row, RocmTarget target, MismatchKind kind,
                          Mismatch *mismatch) {
  Mismatch each;
  for (Str rest = row->mismatch; mapping_next_mismatch(&rest, target, &each);) {
    if (each.kind != kind) continue;
    if (mismatch) *mismatch = each;
    return true;
  }
  return false;
}
