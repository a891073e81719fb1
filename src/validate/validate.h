/* Checking a module. Nothing here changes it. */
#ifndef SPVKIT_VALIDATE_VALIDATE_H
#define SPVKIT_VALIDATE_VALIDATE_H

#include "ir/module.h"

typedef enum ValidationLevel {
    /* What passes rely on so as not to crash or hang. It runs on every input, so it must be cheap.
     * Beyond what the reader guarantees, outside frozen functions:
     *  - a result type is a type; types and constants are built from earlier types and constants
     *    (forward pointers aside), have sane widths and counts, and nest within the limit;
     *  - a constant composite or a construct has the right number of parts, of the right types;
     *  - operands that must be values, labels or functions are; locals stay in their function;
     *  - entry points and execution modes name functions, and interfaces name global variables;
     *  - a function's parameters, calls and returns match its type;
     *  - variables, phis and merge instructions are where they belong, nothing branches to an entry
     *    block, and a phi has one entry of its type for each predecessor;
     *  - in reachable code each definition dominates its uses;
     *  - a shader's constructs nest properly and within the limit, with legal exits and back edges;
     *  - loads, stores, copies, access chains, extracts, inserts, shuffles and selects are typed
     *    rightly and their literal indices are in range;
     *  - operands of arithmetic, logic and GLSL.std.450 have the shape that the result implies. */
    VALIDATE_ESSENTIALS,

    /* All rules of the context's target. Words that the grammar lacks are tolerated. */
    VALIDATE_RULES,

    /* As strict as spirv-val: also refuses words that the grammar lacks, what needs a device
     * feature, and faults that concern neither a pass nor a driver. Gives warnings too. */
    VALIDATE_STRICTLY
} ValidationLevel;

/* Reports each error, up to a cap, and returns whether there was none. Works on modules as read
 * and on edited ones whose operands are resolved. */
bool validate_module(const Module *m, ValidationLevel level);

/* Whether it keeps all rules of another target than the context's. Nothing is reported. */
bool validate_suits(const Module *m, const Target *target);

#endif
