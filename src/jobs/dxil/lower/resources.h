/* Resources, their bindings and variables, and the handles that name them. */
#ifndef SPVKIT_JOBS_DXIL_LOWER_RESOURCES_H
#define SPVKIT_JOBS_DXIL_LOWER_RESOURCES_H

#include "jobs/dxil/lower/buffer_layout.h"
#include "jobs/dxil/lower/translator.h"

/* The variables that one resource can have. A buffer of no known layout is an array of unsigned
 * integers, in as many widths as its accesses need. */
typedef enum ResourceView {
    VIEW_MAIN,
    VIEW_16_BITS,
    VIEW_64_BITS,
    VIEW_ATOMIC, /* of images in an array, of which others may have any format */
    VIEW_COUNTER,
    VIEW_COUNT
} ResourceView;

typedef struct Binding {
    uint32_t set, number;
} Binding;

struct Resource {
    DxilResource declared;
    uint32_t number;
    bool is_in_heap; /* it stands for all in the heap that have its properties */
    bool is_foreign; /* the same for all that other libraries may pass */

    /* What the survey found. */
    bool is_read, is_written; /* by anything but an atomic */
    bool is_stored;
    bool has_float_reads, has_atomics, has_64_bit_atomics, uses_counter;
    uint32_t row_count; /* of a constant or texture buffer, at least */
    BufferLayout layout;

    Binding binding, counter_binding;
    ImageFormat format;
    Id variables[VIEW_COUNT];
};

typedef VEC(Resource *) ResourceVec;

/* A way to name a resource: by its id, its register, or its properties in a heap. */
typedef struct ResourceKey {
    uint32_t words[4];
    Resource *resource;
} ResourceKey;

struct ResourceTable {
    ResourceVec all;
    VEC(ResourceKey) keys;
    HashTable by_key;
    BitSet ordered_variables; /* of rasterizer-ordered views */

    /* What the handles may name that are stored, selected or passed on. */
    ResourceVec stored;
    bool stores_heap_handles;
    bool crosses_modules; /* an export or import takes or gives handles */
};

typedef struct ImageShape {
    Dim dim;
    bool is_arrayed, is_multisampled;
    uint8_t axes;        /* of offsets and gradients */
    uint8_t coordinates; /* with the layer */
    uint8_t sizes;       /* that a query gives */
} ImageShape;

static inline bool dx_is_image(const Resource *resource)
{
    return resource->declared.shape <= DXIL_TYPED_BUFFER;
}

const ImageShape *dx_image_shape(const Translator *t, const Resource *resource);

/* handles.c */

void dx_collect_resources(Translator *t);

/* All that a handle may name; at least one. */
ResourceVec dx_resources_of(Translator *t, const LlvmValue *handle);

/* The one that an operation is being emitted for. */
Resource *dx_resource_of(Translator *t, const LlvmValue *handle);

/* A handle that is stored, selected or passed on is its resource's key and an index. */
enum {
    HANDLE_KEY,
    HANDLE_INDEX
};

uint32_t dx_resource_key(const Translator *t, const Resource *resource);

/* For a handle that is an operand of anything but an operation. The survey notes it first. */
void dx_note_handle_value(Translator *t, const LlvmValue *handle);
Id dx_handle_value(Translator *t, const LlvmValue *handle);

/* Whether a pointer is into a library's variable for a resource, and the handles that it holds. */
bool dx_is_resource_variable(Translator *t, const LlvmValue *pointer);
Id dx_handles_at(Translator *t, const LlvmValue *pointer);

typedef struct Descriptor {
    Id index; /* in the array; zero for a single resource */
    bool is_non_uniform;
} Descriptor;

Descriptor dx_descriptor_of(Translator *t, const LlvmValue *handle);

/* bindings.c */

void dx_assign_bindings(Translator *t);

/* resources.c */

/* That of the main view, unless the caller has another. */
ImageFormat dx_default_format(const Translator *t, const Resource *resource);

/* One descriptor of a resource, ready to be accessed any number of times. */
typedef struct Access {
    Resource *resource;
    Descriptor descriptor;
} Access;

Access dx_access(Translator *t, const LlvmValue *handle);

Id dx_resource_variable(Translator *t, Resource *resource, ResourceView view);

/* A pointer to the descriptor, or into its buffer. */
Id dx_pointer_into(Translator *t, const Access *access, ResourceView view, const Id *indices,
                   uint32_t count);

/* A new block that is an array of 32-bit integers. */
Id dx_block_of_words(Translator *t);

/* The view that atomics on an image go through. */
ResourceView dx_atomic_view(const Resource *resource);

/* An image, sampler or acceleration structure. */
Id dx_load_descriptor(Translator *t, const LlvmValue *handle);

/* Adds what depends on all uses of the resources, and on whether the module will be linked. */
void dx_decorate_resources(Translator *t);

#endif
