#include "buildfiles/survey/cmake/conditions.h"

typedef struct {
  CMakeScope *scope;
  const Map *targets;
  const ConditionWordVec *words;
  size_t at;
} ConditionReader;

static bool take_keyword(ConditionReader *self, const char *keywords) {
  const ConditionWord *word = self->at < self->words->len ? &self->words->items[self->at] : NULL;
  bool is_there = word && !word->is_quoted && str_in(word->text, keywords);
  self->at += is_there;
  return is_there;
}

static ConditionWord take_word(ConditionReader *self) {
  return self->at < self->words->len ? self->words->items[self->at++] : (ConditionWord){STR("")};
}

static Str value_of(const ConditionReader *self, ConditionWord word) {
  Str value = word.is_quoted ? (Str){0} : scope_get(self->scope, word.text);
  return value.ptr ? value : word.text;
}

static size_t cut_number(Str *rest) {
  Str part = str_cut(rest, '.');
  size_t number = 0;
  for (size_t i = 0; i < part.len && i < 9 && is_digit(part.ptr[i]); i++)
    number = number * 10 + (size_t)(part.ptr[i] - '0');
  return number;
}

static int compare_versions(Str a, Str b) {
  int order = 0;
  while (!order && (a.len || b.len)) {
    size_t left = cut_number(&a);
    order = compare_sizes(left, cut_number(&b));
  }
  return order;
}

static bool compare(ConditionReader *self, Str left, Str test, ConditionWord other) {
  Str right = value_of(self, other);
  if (str_is(test, "MATCHES")) return scope_match(self->scope, other.text, left);
  if (str_is(test, "IN_LIST")) {
    if (!reading_spend(self->scope->reading, right.len * 8)) return false;
    StrVec items = split_at(self->scope->reading->arena, right, ";");
    return strvec_contains(&items, left);
  }
  bool is_text = str_starts_with(test, STR("STR"));
  if (!is_text && !str_starts_with(test, STR("VERSION")) && !(left.len && is_digit(left.ptr[0])))
    return false;
  int order = is_text ? str_compare(left, right) : compare_versions(left, right);
  return str_contains(test, order < 0 ? STR("LESS") : order ? STR("GREATER") : STR("EQUAL"));
}

static bool is_true(const ConditionReader *self, ConditionWord word) {
  if (is_false_constant(word.text)) return false;
  if (is_digit(word.text.ptr[0]) ||
      str_in(str_lower(self->scope->reading->arena, word.text), "on yes true y"))
    return true;
  return !word.is_quoted && !is_false_constant(scope_get(self->scope, word.text));
}

static bool read_test(ConditionReader *self) {
  if (take_keyword(self, "DEFINED"))
    return scope_get(self->scope, take_word(self).text).ptr != NULL;
  if (take_keyword(self, "TARGET")) return map_get(self->targets, take_word(self).text) != NULL;
  if (take_keyword(self, "POLICY COMMAND")) return take_word(self).text.len > 0;
  if (take_keyword(self, "EXISTS IS_DIRECTORY"))
    return reading_exists(self->scope->reading, scope_resolve(self->scope, take_word(self).text));
  ConditionWord word = take_word(self);
  if (!take_keyword(self, "MATCHES IN_LIST STREQUAL STRLESS STRGREATER EQUAL LESS GREATER "
                          "LESS_EQUAL GREATER_EQUAL VERSION_EQUAL VERSION_LESS VERSION_GREATER "
                          "VERSION_LESS_EQUAL VERSION_GREATER_EQUAL"))
    return is_true(self, word);
  Str test = self->words->items[self->at - 1].text;
  return compare(self, value_of(self, word), test, take_word(self));
}

static bool read_chain(ConditionReader *self);

static bool read_term(ConditionReader *self) {
  bool is_negated = false;
  while (take_keyword(self, "NOT")) is_negated = !is_negated;
  if (!take_keyword(self, "(") || !reading_enter(self->scope->reading))
    return read_test(self) != is_negated;
  bool holds = read_chain(self);
  reading_leave(self->scope->reading);
  take_keyword(self, ")");
  return holds != is_negated;
}

/* CMake gives AND and OR the same precedence. */
static bool read_chain(ConditionReader *self) {
  bool holds = read_term(self);
  while (take_keyword(self, "AND OR")) {
    bool is_and = str_is(self->words->items[self->at - 1].text, "AND"), next = read_term(self);
    holds = is_and ? holds && next : holds || next;
  }
  return holds;
}

bool condition_holds(CMakeScope *scope, const Map *targets, const ConditionWordVec *words) {
  return read_chain(&(ConditionReader){scope, targets, words});
}
