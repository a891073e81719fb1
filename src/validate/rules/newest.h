/* The rules of the newest extensions. They have a walk of their own, which only the modules that
 * declare one of their capabilities pay for. */
#ifndef SPVKIT_VALIDATE_RULES_NEWEST_H
#define SPVKIT_VALIDATE_RULES_NEWEST_H

#include "validate/rules/rules.h"

void check_newest(Validator *v);

/* Each of these is about the current instruction, of any opcode. */
void check_matrix_operation(Validator *v);
void check_transposition(Validator *v);

/* Zero for an encoding that is not known. */
uint32_t encoding_width(uint32_t encoding);

#endif
