/* What spvkit's libSPIRV-Tools-opt has beyond Khronos'. docs/spirv-tools.md describes it. */
#ifndef SPVKIT_SPIRV_TOOLS_H
#define SPVKIT_SPIRV_TOOLS_H

#include <spirv-tools/libspirv.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gives every optimizer of this process words as SPVKIT_OPTIONS does, in place of those of the last
 * call; NULL takes them back. The variable's own words come after them. Any thread may call this.
 *
 * A mistake in the words changes nothing and gives SPV_ERROR_INVALID_VALUE. If `diagnostic` is not
 * NULL, it then says what is wrong, and is for spvDiagnosticDestroy. */
spv_result_t spvkitSetOptions(const char *words, spv_diagnostic *diagnostic);

#ifdef __cplusplus
}
#endif

#endif
