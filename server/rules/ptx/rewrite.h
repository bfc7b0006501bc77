/* Puts a translation into the file, beside the original, which stays for NVIDIA. */
#pragma once

#include "rules/ptx/asm_statement.h"

/* Where an #if is not allowed, these macros of the piece `vendor_choice` choose. */
#define ON_AMD "HIPLS_ON_AMD"
#define ON_NVIDIA "HIPLS_ON_NVIDIA"

/* Adds the edit and its requirements to `fix`. The translation must have no `problem`. */
void rewrite_statement(RuleContext *cx, Fix *fix, const AsmStatement *statement,
                       const Translation *translation);

/* Declares, after the brace `open`, what the statements within share. */
void rewrite_declare(RuleContext *cx, Fix *fix, TokenId open, const StrVec *declarations);

/* Whether an earlier port kept the statement for NVIDIA in that macro. */
bool is_kept_for_nvidia(const Source *source, TokenId keyword);
