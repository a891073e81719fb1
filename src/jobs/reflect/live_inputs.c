#include "jobs/reflect/live_inputs.h"

#include <stdlib.h>

#include "analysis/interface_use.h"
#include "ir/ir.h"

static int compare_words(const void *left, const void *right)
{
    return compare_numbers(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void put_each_once(Text *list, const char *prefix, WordVec *numbers)
{
    if (numbers->count)
        qsort(numbers->data, numbers->count, sizeof *numbers->data, compare_words);
    for (uint32_t i = 0; i < numbers->count; i++)
        if (!i || numbers->data[i] != numbers->data[i - 1])
            text_printf(list, "%s%s%u", list->size ? "," : "", prefix, numbers->data[i]);
}

typedef struct LiveInputs {
    const Module *m;
    Arena *arena;
    Uses uses;
    WordVec locations, built_ins;
} LiveInputs;

static void add_variable(LiveInputs *live, uint32_t model, Id variable)
{
    InterfaceUse use = interface_use(live->m, &live->uses, model, variable, live->arena);
    bool is_placed = use.is_whole;
    for (uint32_t i = 0; i < use.slots.count; i++) {
        const InterfaceSlot *slot = &use.slots.data[i];
        if (!use.is_read[i])
            continue;
        if (slot->built_in != INTERFACE_NONE)
            vec_push(live->arena, &live->built_ins, slot->built_in);
        else if (slot->location != INTERFACE_NONE)
            vec_push(live->arena, &live->locations, slot->location);
        else
            is_placed = false;
    }
    if (!is_placed)
        ir_fail(live->m, SPK_UNSUPPORTED, variable, "the locations of this input cannot be told");
}

void reflect_live_inputs(const Module *m, Text *list)
{
    Arena *arena = &m->context->scratch;
    LiveInputs live = {m, arena, .uses = uses_build(m, arena)};
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView entry = ir_view_entry_point(m, id);
        for (uint32_t i = 0; i < entry.interface_count; i++)
            if (ir_storage_of(m, entry.interface[i]) == StorageClassInput)
                add_variable(&live, entry.model, entry.interface[i]);
    }
    put_each_once(list, "", &live.locations);
    put_each_once(list, "builtin:", &live.built_ins);
}
