/* What the parts of the HTML report share. */
#pragma once

#include "report/survey.h"

/* page.css and page.js, which the build turns into these. */
extern const char PAGE_CSS[], PAGE_JS[];

/* Appends `text` so that it stays text, in an element or between double quotes. */
void html_text(StrBuf *out, Str text);

/* Appends `pattern`, in which each "$" is replaced by the next of `texts`, escaped. */
void html_fill(StrBuf *out, const char *pattern, const Str *texts);

#define HTML(out, pattern, ...) html_fill(out, pattern, (const Str[]){__VA_ARGS__})

/* The section that sets each file's findings beside its diff. */
void html_files(StrBuf *out, const Survey *survey);
