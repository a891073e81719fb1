#ifndef SPVKIT_BENCH_LINK_PEER_H
#define SPVKIT_BENCH_LINK_PEER_H

#include <spirv-tools/libspirv.h>
#include <stdbool.h>

/* Links with libSPIRV-Tools-link, and gives the time that took by `clock`. */
bool link_peer_run(spv_target_env env, const uint32_t *const *modules, const size_t *word_counts,
                   size_t count, uint64_t (*clock)(void), uint64_t *elapsed);

#endif
