#include "rules/pages.h"

#include <assert.h>
#include <stdlib.h>

static int compare_code(const void *code, const void *page) {
  return strcmp(code, ((const RulePage *)page)->code);
}

const RulePage *rule_page(const Rule *rule) {
  const RulePage *page =
      bsearch(rule->code, RULE_PAGES, RULE_PAGE_COUNT, sizeof *RULE_PAGES, compare_code);
  assert(page && "a rule needs the page CODE.md beside its check");
  return page;
}
