/* Removing declarations of one kind that nothing names. */
#ifndef SPVKIT_PASSES_REWRITE_UNUSED_GLOBALS_H
#define SPVKIT_PASSES_REWRITE_UNUSED_GLOBALS_H

#include "passes/pass.h"

/* Erases each global that `may_go` accepts and that only names, decorations and other erased
 * globals name. Dead code, debug information and entry points' lists count as uses. */
Changes unused_globals_remove(Pass *pass, bool (*may_go)(const Pass *pass, Id id));

#endif
