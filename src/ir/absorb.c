/* Ids are dense in both modules, so translating one is an addition. Args stay where they are. */
#include "ir/absorb.h"

#include "ir/storage.h"

static inline Id shifted(Id id, uint32_t offset)
{
    return id < SECTION_END ? id : id + offset;
}

static void shift_record(Module *m, Id id, uint32_t offset, uint32_t location_offset)
{
    Inst *inst = ir_inst(m, id);
    inst->type = shifted(inst->type, offset);
    inst->prev = shifted(inst->prev, offset);
    inst->next = shifted(inst->next, offset);
    inst->parent = shifted(inst->parent, offset);
    inst->annotations = shifted(inst->annotations, offset);
    if (inst->op == IR_ERASED)
        return;
    if (inst->op != OpExtInstImport && inst->location)
        inst->location += location_offset;
    ir_foreach_id(inst, ref)
        *ref += offset;
    if (inst->op == IR_LIST || inst->op == OpLabel || inst->op == OpFunction) {
        Children *children = ir_children(m, id);
        children->first = shifted(children->first, offset);
        children->last = shifted(children->last, offset);
        if (inst->op == OpFunction)
            *children =
                (Children){children->first, children->last, .params = children->params + offset};
    }
}

static void splice_section(Module *m, const Module *source, Section section, uint32_t offset)
{
    Id first = shifted(ir_first(source, section), offset);
    if (!first)
        return;
    Children *children = ir_children(m, section);
    ir_inst(m, first)->prev = children->last;
    if (children->last)
        ir_inst(m, children->last)->next = first;
    else
        children->first = first;
    children->last = ir_last(source, section) + offset;
}

void ir_absorb(Module *m, Module *source)
{
    assert(!source->first_unknown);
    uint32_t offset = ir_reserve(m, source->id_count - SECTION_END) - SECTION_END;
    uint32_t location_offset = m->locations.count - 1;
    for (Id id = SECTION_END; id < source->id_count; id++) {
        *ir_inst(m, id + offset) = *ir_inst(source, id);
        shift_record(m, id + offset, offset, location_offset);
    }
    for (uint32_t i = 1; i < source->locations.count; i++) {
        const Location *location = &source->locations.data[i];
        vec_push(m->arena, &m->locations,
                 (Location){.line = shifted(location->line, offset),
                            .debug_line = shifted(location->debug_line, offset),
                            .scope = shifted(location->scope, offset)});
    }
    for (Section section = SECTION_CAPABILITIES; section < SECTION_END; section++)
        splice_section(m, source, section, offset);
    m->pristine = false;
    m->interned = (HashTable){0};
}
