#include "format/text/block_order.h"

#include "base/bounds.h"
#include "format/text/facts.h"
#include "format/text/names.h"

typedef struct Block {
    uint32_t start, end;               /* offsets */
    uint32_t next_target, last_target; /* the part of `targets` that is yet to be visited */
    bool is_reached;
} Block;

typedef struct Sorter {
    Arena *arena;
    const uint32_t *words;
    VEC(Block) blocks;
    uint32_t first_block; /* of the current function */
    IndexMap by_label;    /* one more than the block's index */
    WordVec targets;      /* a block's labels; the one that is to be listed last comes first */
    WordVec stack, finished, offsets;
} Sorter;

static void add_targets(Sorter *s, const Facts *facts, const RawInstruction *instruction)
{
    const uint32_t *args = instruction->args;
    uint32_t count = instruction->arg_count, step = 1;
    switch (instruction->opcode) {
    case OpLoopMerge: words_append(s->arena, &s->targets, args, MIN(count, 2)); return;
    case OpSelectionMerge:
    case OpBranch: words_append(s->arena, &s->targets, args, MIN(count, 1)); return;
    case OpBranchConditional: count = MIN(count, 3); break;
    case OpSwitch: step += literal_words(facts_literal_type(facts, instruction)); break;
    default: return;
    }
    for (uint32_t i = count < 2 ? 0 : (count - 2) / step + 1; i-- > 0;)
        vec_push(s->arena, &s->targets, args[1 + i * step]);
}

static void list_block(Sorter *s, const Block *block)
{
    for (uint32_t at = block->start; at < block->end; at += s->words[at] >> 16)
        vec_push(s->arena, &s->offsets, at);
}

static void reach(Sorter *s, uint32_t index)
{
    if (!s->blocks.data[index].is_reached)
        vec_push(s->arena, &s->stack, index);
    s->blocks.data[index].is_reached = true;
}

/* In reverse postorder, so what the search enters first is listed last. */
static void list_function(Sorter *s)
{
    if (s->first_block < s->blocks.count)
        reach(s, s->first_block);
    while (s->stack.count) {
        uint32_t index = s->stack.data[s->stack.count - 1];
        Block *block = &s->blocks.data[index];
        if (block->next_target == block->last_target) {
            vec_push(s->arena, &s->finished, index);
            s->stack.count--;
            continue;
        }
        uint32_t target = map_get(&s->by_label, s->targets.data[block->next_target++]);
        if (target > s->first_block)
            reach(s, target - 1);
    }
    while (s->finished.count)
        list_block(s, &s->blocks.data[s->finished.data[--s->finished.count]]);
    for (; s->first_block < s->blocks.count; s->first_block++)
        if (!s->blocks.data[s->first_block].is_reached)
            list_block(s, &s->blocks.data[s->first_block]);
}

WordVec block_order(Arena *arena, const uint32_t *words, size_t count)
{
    Sorter s = {.arena = arena, .words = words, .by_label = {.arena = arena}};
    Facts facts = facts_make(arena, expected_id_bound(words, count));
    for (uint32_t at = SPIRV_HEADER_WORDS; at < count; at += words[at] >> 16) {
        RawInstruction instruction = {0};
        if (raw_instruction(words + at, &instruction))
            facts_learn(&facts, &instruction);
        if (instruction.opcode == OpFunctionEnd)
            list_function(&s);
        if (instruction.opcode == OpLabel) {
            vec_push(arena, &s.blocks, (Block){.start = at, .next_target = s.targets.count});
            if (instruction.result <= LIMIT_ID_BOUND)
                map_set(&s.by_label, instruction.result, s.blocks.count);
        }
        if (s.first_block == s.blocks.count) {
            vec_push(arena, &s.offsets, at);
            continue;
        }
        add_targets(&s, &facts, &instruction);
        s.blocks.data[s.blocks.count - 1].end = at + (words[at] >> 16);
        s.blocks.data[s.blocks.count - 1].last_target = s.targets.count;
    }
    list_function(&s);
    return s.offsets;
}
