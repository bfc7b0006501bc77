#include "cli/invocation.h"
#include "engine/registry.h"

#include <stdio.h>

static int run(Invocation *invocation) {
  for (size_t i = 0; invocation->operands.len == 0 && i < rule_count(); i++)
    printf("%-20s%s\n", rule_at(i)->code, rule_at(i)->summary);
  VEC_EACH (const Str, code, &invocation->operands) {
    const Rule *rule = rule_find(*code);
    Str nearest = rule_nearest_code(*code);
    if (!rule && nearest.len)
      return complain("there is no rule \"%s\"; did you mean \"%s\"?", code->ptr, nearest.ptr);
    if (!rule) return complain("there is no rule \"%s\"; `hipls explain` lists them", code->ptr);
    if (code != invocation->operands.items) puts("");
    print_out(rule_page(invocation->arena, rule));
  }
  return EXIT_DONE;
}

const Command command_explain = {"explain", "[CODE]...", "Explain a rule, or list them all.", NULL,
                                 run};
