/* Gives signature elements the locations that dxc -spirv would. */
#include <stdlib.h>

#include "jobs/dxil/lower/signature.h"

/* A port with what it is sorted by. The members of an array of structs share the first two. */
typedef struct PortRank {
    const char *semantic;
    uint32_t declaration, semantic_index;
    Port *port;
} PortRank;

typedef VEC(PortRank) PortRankVec;

const char *dx_semantic_text(const Translator *t, const Port *port)
{
    const DxilElement *element = port->element;
    return *element->semantic_indices
               ? arena_printf(t->arena, "%s%u", element->name, *element->semantic_indices)
               : element->name;
}

static int compare_ranks(const void *left, const void *right)
{
    const PortRank *a = left, *b = right;
    int order = strcmp(a->semantic, b->semantic);
    if (!order)
        order = compare_numbers(a->declaration, b->declaration);
    return order ? order : compare_numbers(a->semantic_index, b->semantic_index);
}

static uint32_t last_index(const DxilElement *element)
{
    return element->semantic_indices[element->rows - 1];
}

/* An array of structs has an element for each member, and their semantic indices take turns. */
static bool is_interleaved(const DxilElement *element)
{
    return last_index(element) - *element->semantic_indices != element->rows - 1;
}

static bool is_in_array_of(const DxilElement *first, const DxilElement *element)
{
    return strcmp(first->name, element->name) == 0 && first->stream == element->stream &&
           *first->semantic_indices < *element->semantic_indices &&
           *element->semantic_indices < last_index(first);
}

static void split_into_rows(Translator *t, Port *port)
{
    Port *rows = arena_array(t->arena, Port, port->element->rows);
    for (uint32_t i = 0; i < port->element->rows; i++) {
        DxilElement *row = arena_copy(t->arena, port->element, sizeof *row);
        row->rows = 1;
        row->semantic_indices += i;
        rows[i] = *port;
        rows[i].element = row;
        rows[i].owner = &rows[i];
    }
    port->rows = rows;
}

static void rank_ports(Translator *t, Port *ports, uint32_t count, StorageClass storage,
                       bool by_semantic, PortRankVec *ranks)
{
    const DxilElement *first = NULL;
    PortRank rank = {0};
    for (Port *port = ports; port != ports + count; port++) {
        const DxilElement *element = port->element;
        if (port->storage != storage || port->is_built_in)
            continue;
        if (!first || !is_in_array_of(first, element)) {
            first = element;
            rank.semantic = by_semantic ? dx_semantic_text(t, port) : "";
            rank.declaration = ranks->count;
        }
        if (is_interleaved(element))
            split_into_rows(t, port);
        for (uint32_t i = 0; i < (port->rows ? element->rows : 1); i++) {
            rank.port = port->rows ? &port->rows[i] : port;
            rank.semantic_index = element->semantic_indices[i];
            vec_push(t->arena, ranks, rank);
        }
    }
}

static void assign_side(Translator *t, Interface *interface, StorageClass storage)
{
    const DxilEntry *entry = interface->entry;
    bool is_between_tessellation_stages =
        entry->stage == (storage == StorageClassInput ? DXIL_DOMAIN : DXIL_HULL);
    bool by_semantic = is_between_tessellation_stages || dx_has_flag(t, SPK_DXIL_SORT_LOCATIONS);
    PortRankVec ranks = {0};
    for (uint32_t kind = 0; kind < DXIL_SIGNATURE_KINDS; kind++)
        rank_ports(t, interface->ports[kind], entry->signatures[kind].count, storage, by_semantic,
                   &ranks);
    if (ranks.count)
        qsort(ranks.data, ranks.count, sizeof *ranks.data, compare_ranks);
    uint32_t next = 0;
    vec_foreach(const PortRank, rank, &ranks) {
        const DxilElement *element = rank->port->element;
        rank->port->location = element->semantic == SV_TARGET ? rank->semantic_index : next;
        next += element->rows * (element->component.width == 64 && element->columns > 2 ? 2 : 1);
    }
}

void dx_assign_locations(Translator *t, Interface *interface)
{
    assign_side(t, interface, StorageClassInput);
    assign_side(t, interface, StorageClassOutput);
}
