/* Variables and resources as bytes. What the host would fill comes from the seed when it is read.
 */
#include "machine.h"

enum {
    REGION_NULL,
    REGION_HEAP, /* two of them, for buffer device addresses and a kernel's argument */
    REGION_OVERLAY = REGION_HEAP + 2, /* all Workgroup blocks */
    FIXED_REGIONS,
    MOST_DESCRIPTORS = 256
};

enum {
    NAME_HEAP = 1,
    NAME_PUSH_CONSTANTS = NAME_HEAP + 2,
    NAME_OUTPUT,
    NAMES_PER_BINDING = 64
};

static uint64_t add_region(Machine *m, Region region)
{
    size_t size = (size_t)region.size * (region.is_per_lane ? LANES : 1);
    if (m->region_count == m->id_bound + MOST_DESCRIPTORS)
        fault(m, "unsupported: too many descriptors");
    region.bytes = allocate(m, size, 1);
    region.states = allocate(m, size, 1);
    m->regions[m->region_count] = region;
    return m->region_count++ * NEXT_REGION;
}

void memory_create(Machine *m)
{
    m->regions = allocate(m, m->id_bound + MOST_DESCRIPTORS, sizeof *m->regions);
    add_region(m, (Region){0});
    for (uint32_t i = 0; i < 2; i++)
        add_region(m, (Region){.size = RESOURCE_BYTES, .name = NAME_HEAP + i});
    add_region(m, (Region){.size = RESOURCE_BYTES});
}

uint64_t memory_kernel_argument(void)
{
    return REGION_HEAP * NEXT_REGION;
}

/* Variables of one binding share their memory. */
static uint64_t add_descriptors(Machine *m, uint32_t binding, const Definition *type)
{
    Region region = {.size = RESOURCE_BYTES,
                     .name = (binding + 1) * NAMES_PER_BINDING,
                     .binding = binding,
                     .is_in_array = type->instruction->op == OpTypeArray};
    for (uint32_t i = 0; i < m->region_count; i++)
        if (m->regions[i].name == region.name)
            return i * NEXT_REGION;
    uint64_t first = add_region(m, region);
    for (uint32_t i = 1; region.is_in_array && i < type->length; i++) {
        region.name++;
        add_region(m, region);
    }
    return first;
}

uint64_t memory_add_variable(Machine *m, const Definition *variable, uint32_t storage_class)
{
    const Definition *type = pointee_of(m, variable->type);
    Region region = {.size = type->size};
    switch (storage_class) {
    case StorageClassUniformConstant:
    case StorageClassUniform:
    case StorageClassStorageBuffer:
        return add_descriptors(m, variable->binding, type) | variable->qualifiers;
    case StorageClassWorkgroup:
        return type->is_block ? REGION_OVERLAY * NEXT_REGION : add_region(m, region);
    case StorageClassPushConstant: region.name = NAME_PUSH_CONSTANTS; return add_region(m, region);
    default:
        region.is_per_lane = true;
        region.is_output = storage_class == StorageClassOutput;
        return add_region(m, region);
    }
}

static void forget(Region *region)
{
    memset(region->states, BYTE_UNTOUCHED, region->touched);
    region->touched = 0;
}

void memory_reset(Machine *m)
{
    for (uint32_t i = 0; i < m->region_count; i++)
        if (m->regions[i].touched)
            forget(&m->regions[i]);
}

Region *region_of(const Machine *m, uint64_t pointer)
{
    uint64_t index = (pointer & ~POINTER_QUALIFIERS) / NEXT_REGION;
    return &m->regions[index < m->region_count ? index : REGION_NULL];
}

/* For all lanes: those that are not in the call have no use for its variables. */
void memory_undefine(Machine *m, uint64_t pointer)
{
    forget(region_of(m, pointer));
}

/* Half of the words are small, so that comparisons go both ways. */
static uint8_t seeded_byte(const Machine *m, const Region *region, uint32_t offset)
{
    uint64_t word = scramble(m->seed + region->name, offset / 4);
    return (uint8_t)((word >> 40 & 1 ? word : word & 7) >> offset % 4 * 8);
}

uint64_t memory_digest(const Machine *m)
{
    uint64_t digest = 0;
    for (const Region *region = m->regions; region < m->regions + m->region_count; region++) {
        for (uint32_t at = 0; (region->name || region->is_output) && at < region->touched; at++) {
            if (region->states[at] == BYTE_UNTOUCHED)
                continue;
            uint32_t value = region->states[at] == BYTE_WRITTEN ? region->bytes[at] : UINT32_MAX;
            bool counts = region->is_output ? (m->alive & ~m->helpers) >> at / region->size & 1
                                            : value != seeded_byte(m, region, at);
            if (counts)
                digest += scramble(scramble(region->name ? region->name : NAME_OUTPUT, at), value);
        }
    }
    return digest;
}

static void read_scalar(Machine *m, const Region *region, uint32_t at, const Definition *type,
                        Cell *cell)
{
    *cell = (Cell){0};
    if (region->name && type->instruction->op == OpTypePointer && !region->states[at]) {
        cell->bits = (REGION_HEAP + at / 8 % 2) * NEXT_REGION;
        return;
    }
    for (uint32_t i = 0; i < type->size; i++) {
        uint64_t byte = region->bytes[at + i];
        if (region->name && region->states[at + i] == BYTE_UNTOUCHED)
            byte = seeded_byte(m, region, at + i);
        else
            cell->is_undefined |= region->states[at + i] != BYTE_WRITTEN;
        cell->bits |= byte << 8 * i;
    }
}

static void write_scalar(Region *region, uint32_t at, const Definition *type, const Cell *cell)
{
    for (uint32_t i = 0; i < type->size; i++) {
        region->bytes[at + i] = (uint8_t)(cell->bits >> 8 * i);
        region->states[at + i] = cell->is_undefined ? BYTE_UNDEFINED : BYTE_WRITTEN;
    }
    region->touched = MAX(region->touched, at + type->size);
}

static void transfer(Machine *m, Region *region, uint32_t at, const Definition *type, Cell *cells,
                     bool writes)
{
    for (uint32_t i = 0; i < type->length; i++) {
        const Definition *part = part_of(m, type, i);
        transfer(m, region, at + (type->offsets ? type->offsets[i] : i * type->array_stride), part,
                 cells, writes);
        cells += part->cell_count;
    }
    if (type->length || !type->cell_count)
        return;
    if (writes)
        write_scalar(region, at, type, cells);
    else
        read_scalar(m, region, at, type, cells);
}

static Region *check_access(Machine *m, Cell pointer, const Definition *type)
{
    Region *region = region_of(m, pointer.bits);
    if (pointer.is_undefined)
        fault(m, "an access with an undefined pointer, or an index out of range");
    if ((uint64_t)(uint32_t)pointer.bits + type->size > region->size)
        fault(m, "an access outside of its variable");
    if (region->binding == BINDING_UNBOUND)
        fault(m, "an access to a descriptor that is not bound");
    if (region->binding == BINDING_COHERENT && !(pointer.bits & POINTER_COHERENT))
        fault(m, "an access that has to be Coherent is not");
    if (region->binding >= BINDING_FIRST_CHANGING && !(pointer.bits & POINTER_VOLATILE))
        fault(m, "an access that has to be Volatile is not");
    return region;
}

static uint32_t start_of(const Region *region, Cell pointer, uint32_t lane)
{
    return (uint32_t)pointer.bits + (region->is_per_lane ? lane * region->size : 0);
}

void memory_read(Machine *m, Cell pointer, uint32_t lane, const Definition *type, Cell *cells)
{
    Region *region = check_access(m, pointer, type);
    transfer(m, region, start_of(region, pointer, lane), type, cells, false);
    if (region->binding >= BINDING_FIRST_CHANGING)
        cells->bits = (cells->bits + m->changing_reads[lane]++) & UINT32_MAX;
}

void memory_write(Machine *m, Cell pointer, uint32_t lane, const Definition *type, Cell *cells)
{
    Region *region = check_access(m, pointer, type);
    if (region->is_per_lane || !(m->helpers >> lane & 1))
        transfer(m, region, start_of(region, pointer, lane), type, cells, true);
}
