/* A compute shader's defaults need not fit each other or the device, since its application sets
 * them all: a tile is too small for its data, or there is room for fewer subgroups than there are.
 * If the probe finds that this cuts off part of A, the constants that are to blame are changed one
 * at a time, and the set with which most of A runs is the one that is compared. */
#include "analysis/layout.h"
#include "ir/ir.h"
#include "jobs/verify/judge/compare.h"
#include "jobs/verify/plan/defaults.h"
#include "jobs/verify/plan/edit.h"

enum {
    MOST_SETUPS = 12,
    MOST_TRACED = 64,
    HARMLESS_LOSS = 10, /* one block in so many */
    WIDE_WORKGROUP = 256,
    NARROW_WORKGROUP = 32
};

typedef struct Tuner {
    Device *device;
    const Request *request;
    const Observer *observer;
    const Side *sides;
    Arena *arena;
    ChoiceVec width; /* as defaults_choose_width gave it */
} Tuner;

/* The sides, made ready under one set of choices. Only the newest can be played. */
typedef struct Setup {
    const Tuner *tuner;
    ChoiceVec choices;
    const Plan *plan;
    Trial *trial;
    Findings findings;
} Setup;

static Side copy_side(const Tuner *t, const Side *side)
{
    const Stage *original = side->stages[KIND_COMPUTE];
    Stage *stage = arena_copy(t->arena, original, sizeof *original);
    stage->m = module_reread(t->device->context, binary_write(original->m));
    stage->entry_point =
        module_find_compute(stage->m, ir_view_entry_point(original->m, original->entry_point).name);
    return (Side){.name = side->name, .stages[KIND_COMPUTE] = stage};
}

static void prepare(Context *context, void *argument)
{
    Setup *setup = argument;
    const Tuner *t = setup->tuner;
    Side *sides = arena_array(t->arena, Side, SIDE_COUNT);
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        sides[side] = copy_side(t, &t->sides[side]);
    defaults_set_chosen(context, &setup->choices, sides);
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        side_analyze(&sides[side]);
    device_collect(t->device);
    setup->plan = plan_make(t->device->physical, t->request, sides);
    setup->trial = trial_prepare(t->device, setup->plan, t->observer, &setup->findings);
}

static bool is_hampered(const Findings *findings)
{
    return findings->lost_blocks * HARMLESS_LOSS > findings->good_blocks;
}

static bool is_gain(const Findings *before, const Findings *after)
{
    return after->good_blocks > before->good_blocks + before->lost_blocks / HARMLESS_LOSS;
}

static void propose(const Tuner *t, ChoiceVec *proposals, Choice choice)
{
    vec_foreach(const Choice, known, proposals)
        if (known->spec_id == choice.spec_id && known->value == choice.value)
            return;
    vec_push(t->arena, proposals, choice);
}

/* The constants with ids that the lengths of the overrun arrays are worked out from. */
static IdVec find_suspects(const Setup *setup)
{
    const Module *m = setup->plan->probe->m;
    BitSet seen = bitset_make(m->arena, m->id_count);
    IdVec pending = {0}, suspects = {0};
    words_append(m->arena, &pending, setup->findings.short_lengths.data,
                 setup->findings.short_lengths.count);
    for (uint32_t i = 0; i < MIN(pending.count, MOST_TRACED); i++) {
        Id id = pending.data[i];
        if (!op_is_spec_constant(ir_op(m, id)) || !bitset_add(&seen, id))
            continue;
        if (ir_op(m, id) == OpSpecConstant && ir_has_decoration(m, id, DecorationSpecId))
            vec_push(m->arena, &suspects, id);
        ir_foreach_id(ir_inst(m, id), operand)
            vec_push(m->arena, &pending, *operand);
    }
    return suspects;
}

/* The likeliest come first: a constant that may stand for the size of a subgroup, then any that
 * may be too small, then the width of the workgroup. */
static ChoiceVec list_proposals(const Setup *setup)
{
    const Tuner *t = setup->tuner;
    const Module *m = setup->plan->probe->m;
    uint32_t lanes = t->device->physical->properties.vulkan11.subgroupSize;
    ChoiceVec proposals = {0}, doubled = {0};
    IdVec suspects = find_suspects(setup);
    vec_foreach(const Id, suspect, &suspects) {
        Choice choice = {.value = ir_arg(m, *suspect, 0)};
        ir_decoration_value(m, *suspect, IR_NO_MEMBER, DecorationSpecId, &choice.spec_id);
        bool is_width = t->width.count && t->width.data->spec_id == choice.spec_id;
        if (!is_width && ir_has_capability(m, CapabilityGroupNonUniform) &&
            (choice.value == 32 || choice.value == 64) && choice.value != lanes)
            propose(t, &proposals, (Choice){choice.spec_id, lanes});
        if (!is_width && choice.value && choice.value <= UINT16_MAX)
            propose(t, &doubled, (Choice){choice.spec_id, 2 * choice.value});
    }
    vec_foreach(const Choice, choice, &doubled)
        propose(t, &proposals, *choice);
    vec_foreach(const Choice, width, &t->width) {
        propose(t, &proposals, (Choice){width->spec_id, WIDE_WORKGROUP});
        propose(t, &proposals, (Choice){width->spec_id, NARROW_WORKGROUP});
    }
    return proposals;
}

/* False if it changes nothing, or asks for more than the device has. */
static bool try_choice(const Setup *base, Choice choice, Setup *setup)
{
    const Tuner *t = base->tuner;
    *setup = (Setup){.tuner = t};
    vec_foreach(const Choice, earlier, &base->choices) {
        if (earlier->spec_id != choice.spec_id)
            vec_push(t->arena, &setup->choices, *earlier);
        else if (earlier->value == choice.value)
            return false;
    }
    vec_push(t->arena, &setup->choices, choice);
    spk_status status = context_try(t->device->context, prepare, setup);
    if (status != SPK_OK && (status != SPK_UNSUPPORTED || t->device->is_lost))
        fail_reported(t->device->context, status);
    return status == SPK_OK;
}

/* Takes each change that is a gain, and then looks again at what is still overrun. */
static Setup tune(Setup best)
{
    ChoiceVec tried = {0};
    bool is_newest = true, gained = true;
    while (gained && is_hampered(&best.findings)) {
        ChoiceVec proposals = list_proposals(&best);
        gained = false;
        for (uint32_t i = 0; i < proposals.count && !gained && tried.count < MOST_SETUPS; i++) {
            uint32_t count = tried.count;
            propose(best.tuner, &tried, proposals.data[i]);
            if (tried.count == count)
                continue;
            Setup other;
            gained = try_choice(&best, proposals.data[i], &other) &&
                     is_gain(&best.findings, &other.findings);
            is_newest = gained;
            if (gained)
                best = other;
        }
    }
    if (!is_newest)
        prepare(best.tuner->device->context, &best);
    return best;
}

Outcome compare_tuned(Device *device, const Request *request, const Observer *observer,
                      const Side sides[SIDE_COUNT])
{
    Tuner tuner = {device, request, observer, sides, &device->context->arena, {0}};
    Setup setup = {.tuner = &tuner};
    if (request->settings.specializes)
        defaults_choose_width(sides[SIDE_A].stages[KIND_COMPUTE], &tuner.width);
    vec_foreach(const Choice, width, &tuner.width)
        vec_push(tuner.arena, &setup.choices, *width);
    prepare(device->context, &setup);
    if (request->settings.specializes)
        setup = tune(setup);

    Outcome outcome = trial_play(setup.trial, &setup.findings.rounds);
    device_collect(device);
    Text report = {.arena = tuner.arena};
    text_put(&report, outcome.report);
    vec_foreach(const Choice, choice, &setup.choices)
        text_printf(&report, "%s%u=%u",
                    choice == setup.choices.data ? "\n  defaults that were changed to suit A: "
                                                 : " ",
                    choice->spec_id, choice->value);
    return (Outcome){outcome.verdict, text_string(&report)};
}
