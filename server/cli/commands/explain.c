#include "cli/arguments.h"
#include "engine/registry.h"

#include <stdio.h>

static void list_rules(Arena *arena) {
  StrVec lines = {0};
  for (size_t i = 0; i < rule_count(); i++)
    VEC_PUSH(arena, &lines,
             str_format(arena, "%-19s %s\n", rule_at(i)->code, rule_page(rule_at(i))->summary));
  VEC_SORT(&lines, compare_strs);
  VEC_EACH (const Str, line, &lines) print_out(*line);
}

static int run(Invocation *invocation) {
  if (invocation->operands.len == 0) list_rules(invocation->arena);
  VEC_EACH (const Str, code, &invocation->operands) {
    const Rule *rule = rule_find(*code);
    Str nearest = rule_nearest_code(*code);
    if (!rule && nearest.len)
      return complain("there is no rule \"%s\"; did you mean \"%s\"?", code->ptr, nearest.ptr);
    if (!rule) return complain("there is no rule \"%s\"; `hipls explain` lists them", code->ptr);
    if (code != invocation->operands.items) puts("");
    print_out(str_from(rule_page(rule)->markdown));
  }
  return EXIT_DONE;
}

const Command command_explain = {"explain", "[CODE]...", "Explain a rule, or list them all.", NULL,
                                 run};
