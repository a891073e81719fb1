/* Resources that one library passes to another.
 *
 * A handle crosses as two numbers: a key for its binding, and an index. Which bindings it may stand
 * for is known only when all modules are, so each module leaves three kinds of symbol:
 *
 * - An offer is an exported variable for a resource that it may pass on. The name says all.
 * - A placeholder is an imported array of descriptors of some kind, and stands for any of them.
 * - A template is an exported function that does one operation on placeholders. The code calls an
 *   import of the same name without the prefix. Its first two parameters are handles, of which the
 *   second is a sampler's.
 *
 * Being symbols, they last through any optimization, and no other linker takes them silently. */
#ifndef SPVKIT_JOBS_DXIL_PASSED_RESOURCES_H
#define SPVKIT_JOBS_DXIL_PASSED_RESOURCES_H

#include "ir/module.h"

/* After each comes a word that makes the name unique. A count of zero is for a single resource. */
#define OFFER_PREFIX "dxil.offer "             /* then: kind, key, set, binding, count */
#define PLACEHOLDER_PREFIX "dxil.placeholder " /* then: kind */
#define TEMPLATE_PREFIX "dxil.template "

/* Defines each such import, as a switch with a copy of its template for each offer that fits. One
 * that no offer fits stays undefined. */
void dxil_bind_passed_resources(Module **modules, uint32_t count);

#endif
