/* What a device may have or lack, as Vulkan's registry lists it: extensions, features and the
 * properties that SPIR-V depends on. All are called features here, and go by Vulkan's names. */
#ifndef SPVKIT_JOBS_VERIFY_VULKAN_FEATURES_H
#define SPVKIT_JOBS_VERIFY_VULKAN_FEATURES_H

#include "base/arena.h"
#include "jobs/verify/vulkan/vulkan.gen.h"

enum {
    MOST_FEATURES = 512
};

typedef struct FeatureSet {
    bool has[MOST_FEATURES];
} FeatureSet;

typedef struct Physical Physical;

/* Fills in the extensions and features of `physical->offered`. */
void features_query(Physical *physical, Arena *arena);

/* Adds to those what follows from `physical->properties`. */
void features_read_properties(Physical *physical);

bool features_have(const FeatureSet *set, const char *name);

/* If the name is among `offered`, these add it to `wanted` with what it depends on, and return
 * true. The last two take any of the ways to have something of SPIR-V's. `wanted` may be NULL. */
bool features_take(const FeatureSet *offered, const char *name, FeatureSet *wanted);
bool features_take_capability(const FeatureSet *offered, uint32_t capability, FeatureSet *wanted);
bool features_take_extension(const FeatureSet *offered, const char *name, FeatureSet *wanted);

/* Takes an extension with each of its features that is offered. */
void features_take_all_of(const FeatureSet *offered, const char *extension, FeatureSet *wanted);

/* Adds the others to a set, and returns whether a device would have to enable more for that. */
bool features_merge(FeatureSet *set, const FeatureSet *others);

/* Fills in the extensions and the chain of features. */
void features_enable(const FeatureSet *set, Arena *arena, VkDeviceCreateInfo *info);

#endif
