// Parsing as strictly as Khronos' parser does, to which words that the grammar lacks are errors.
#ifndef SPVKIT_COMPAT_PARSE_HPP
#define SPVKIT_COMPAT_PARSE_HPP

#include "common/job.hpp"

namespace spvkit
{

// Whether spvBinaryParse would take the module. If not, the job has the reason.
bool is_well_formed(Job &job, const spk_input &input, bool allows_unknown = false);

} // namespace spvkit

#endif
