// libSPIRV-Tools-link has no C interface.
#include <spirv-tools/linker.hpp>

extern "C" {
#include "link_peer.h"
}

bool link_peer_run(spv_target_env env, const uint32_t *const *modules, const size_t *word_counts,
                   size_t count, uint64_t (*clock)(void), uint64_t *elapsed)
{
    spvtools::Context context(env);
    std::vector<uint32_t> linked;
    uint64_t start = clock();
    spv_result_t result = spvtools::Link(context, modules, word_counts, count, &linked);
    *elapsed = clock() - start;
    return result == SPV_SUCCESS;
}
