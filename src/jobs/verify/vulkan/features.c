#include "jobs/verify/vulkan/features.h"

#include "jobs/verify/vulkan/physical.h"

typedef enum FeatureKind {
    FEATURE_CORE,
    FEATURE_EXTENSION,
    FEATURE_SWITCH,  /* `place` is in feature_structs, and `part` among its booleans */
    FEATURE_PROPERTY /* `place` is an offset into Properties, and `part` a mask */
} FeatureKind;

typedef struct FeatureInfo {
    const char *name;
    FeatureKind kind;
    uint32_t place, part;
    uint16_t prerequisites[2];
} FeatureInfo;

typedef struct FeatureStruct {
    VkStructureType type;
    uint16_t extension;
} FeatureStruct;

/* Each rule is one way to have a thing. */
typedef struct CapabilityRule {
    uint16_t capability, feature;
} CapabilityRule;

typedef struct ExtensionRule {
    const char *name;
    uint16_t feature;
} ExtensionRule;

#include "jobs/verify/vulkan/features.gen.h"

static_assert(COUNT_OF(features) <= MOST_FEATURES, "a FeatureSet holds them all");

/* Every structure of features is a header and then booleans. This one has the most. */
typedef struct Switches {
    VkStructureType type;
    void *next;
    VkBool32 values[sizeof(VkPhysicalDeviceFeatures) / sizeof(VkBool32)];
} Switches;

/* Zero if there is none of that name. */
static uint32_t find(const char *name)
{
    uint32_t feature = COUNT_OF(features) - 1;
    while (feature && strcmp(features[feature].name, name) != 0)
        feature--;
    return feature;
}

/* One for each of feature_structs. The first heads a chain of those that the set allows. */
static Switches *chain_switches(const FeatureSet *set, Arena *arena)
{
    Switches *all = arena_zeroed(arena, Switches, COUNT_OF(feature_structs)), *next = NULL;
    for (size_t i = COUNT_OF(feature_structs); i--;) {
        if (set->has[feature_structs[i].extension]) {
            all[i] = (Switches){.type = feature_structs[i].type, .next = next};
            next = &all[i];
        }
    }
    return all;
}

void features_query(Physical *physical, Arena *arena)
{
    FeatureSet *set = &physical->offered;
    uint32_t count = 0;
    physical->vk.vkEnumerateDeviceExtensionProperties(physical->handle, NULL, &count, NULL);
    VkExtensionProperties *extensions = arena_zeroed(arena, VkExtensionProperties, count);
    physical->vk.vkEnumerateDeviceExtensionProperties(physical->handle, NULL, &count, extensions);
    set->has[0] = true;
    for (uint32_t i = 0; i < count; i++)
        set->has[find(extensions[i].extensionName)] = true;

    Switches *switches = chain_switches(set, arena);
    physical->vk.vkGetPhysicalDeviceFeatures2(physical->handle, (void *)switches);
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i].kind == FEATURE_SWITCH)
            set->has[i] = switches[features[i].place].values[features[i].part];
}

void features_read_properties(Physical *physical)
{
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (features[i].kind != FEATURE_PROPERTY)
            continue;
        uint32_t bits;
        memcpy(&bits, (const char *)&physical->properties + features[i].place, sizeof bits);
        physical->offered.has[i] = bits & features[i].part;
    }
}

static bool is_offered(const FeatureSet *offered, uint32_t feature)
{
    const uint16_t *before = features[feature].prerequisites;
    return !feature || (offered->has[feature] && is_offered(offered, before[0]) &&
                        is_offered(offered, before[1]));
}

static bool take(const FeatureSet *offered, uint32_t feature, FeatureSet *wanted)
{
    if (!is_offered(offered, feature))
        return false;
    if (wanted && !wanted->has[feature]) {
        wanted->has[feature] = true;
        for (size_t i = 0; i < COUNT_OF(features->prerequisites); i++)
            take(offered, features[feature].prerequisites[i], wanted);
    }
    return true;
}

bool features_have(const FeatureSet *set, const char *name)
{
    return features_take(set, name, NULL);
}

bool features_take(const FeatureSet *offered, const char *name, FeatureSet *wanted)
{
    uint32_t feature = find(name);
    return feature && take(offered, feature, wanted);
}

bool features_take_capability(const FeatureSet *offered, uint32_t capability, FeatureSet *wanted)
{
    bool is_had = false;
    for (size_t i = 0; i < COUNT_OF(capability_rules); i++)
        if (capability_rules[i].capability == capability)
            is_had |= take(offered, capability_rules[i].feature, wanted);
    return is_had;
}

bool features_take_extension(const FeatureSet *offered, const char *name, FeatureSet *wanted)
{
    for (size_t i = 0; i < COUNT_OF(extension_rules); i++)
        if (strcmp(extension_rules[i].name, name) == 0 &&
            take(offered, extension_rules[i].feature, wanted))
            return true;
    return false;
}

void features_take_all_of(const FeatureSet *offered, const char *extension, FeatureSet *wanted)
{
    if (!features_take(offered, extension, wanted))
        return;
    uint32_t whole = find(extension);
    for (uint32_t i = 0; i < COUNT_OF(features); i++)
        if (features[i].kind == FEATURE_SWITCH && features[i].prerequisites[0] == whole)
            take(offered, i, wanted);
}

bool features_merge(FeatureSet *set, const FeatureSet *others)
{
    bool grew = false;
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        grew |= others->has[i] && !set->has[i] && features[i].kind != FEATURE_PROPERTY;
        set->has[i] |= others->has[i];
    }
    return grew;
}

void features_enable(const FeatureSet *set, Arena *arena, VkDeviceCreateInfo *info)
{
    Switches *switches = chain_switches(set, arena);
    const char **extensions = arena_array(arena, const char *, COUNT_OF(features));
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (set->has[i] && features[i].kind == FEATURE_SWITCH)
            switches[features[i].place].values[features[i].part] = true;
        else if (set->has[i] && features[i].kind == FEATURE_EXTENSION)
            extensions[info->enabledExtensionCount++] = features[i].name;
    }
    info->pNext = switches;
    info->ppEnabledExtensionNames = extensions;
}
