/* What a module needs of a device or a pipeline that SPIR-V has no capability for. Each is kept as
 * an OpSourceExtension, which drivers ignore: "spvkit.requires NAME [LEAST MOST [ENTRY POINT]]". */
#ifndef SPVKIT_ANALYSIS_REQUIREMENTS_H
#define SPVKIT_ANALYSIS_REQUIREMENTS_H

#include "ir/module.h"
#include "spvkit/reflect.h"

typedef VEC(const spk_requirement *) RequirementVec;

/* Unless the module has it already. Only one with a range may name an entry point. */
void requirement_add(Module *m, spk_requirement requirement);

/* In the module's order, and each once. */
RequirementVec requirements_of(const Module *m, Arena *arena);

#endif
