/* From the modules of a request to pairs of sides that can be compared. */
#include "format/binary/binary.h"
#include "ir/ir.h"
#include "jobs/verify/judge/compare.h"
#include "jobs/verify/plan/defaults.h"

typedef struct Pairing {
    Device *device;
    Context *context;
    const Request *request;
    const Observer *observer;
} Pairing;

/* Reading the same bytes again gives the same ids. */
static Module *read_module(Context *context, const spk_input *input)
{
    return binary_read(context, binary_load(context, input->data, input->size));
}

static IdVec entry_points_named(const Module *m, const char *name)
{
    IdVec found = {0};
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        if (!name || strcmp(ir_view_entry_point(m, id).name, name) == 0)
            vec_push(m->arena, &found, id);
    return found;
}

static void add_stage(Side *side, Module *m, Id entry_point)
{
    uint32_t model = ir_view_entry_point(m, entry_point).model;
    StageKind kind = stage_kind(model);
    if (kind >= RUNNABLE_KINDS)
        fail(m->context, SPK_UNSUPPORTED, "%s shaders cannot be run",
             grammar_enumerant_name(OPERAND_EXECUTION_MODEL, model));
    if (side->stages[kind])
        fail(m->context, SPK_UNSUPPORTED, "%s has two %s shaders", side->name, stage_name(kind));
    side->stages[kind] = arena_zeroed(m->arena, Stage, 1);
    *side->stages[kind] = (Stage){.kind = kind, .m = m, .entry_point = entry_point};
}

static void check_order(Context *context, const Side *side)
{
    Stage *const *stages = side->stages;
    const Stage *before_meshes = side_stage_before(side, KIND_TASK);
    if (stages[KIND_COMPUTE] ? side_stage_before(side, KIND_COMPUTE) != NULL
                             : before_meshes && (stages[KIND_TASK] || stages[KIND_MESH]))
        fail(context, SPK_UNSUPPORTED, "the shaders of %s cannot be in one pipeline", side->name);
    StageKind gap = RUNNABLE_KINDS;
    if (stages[KIND_VERTEX] && stages[KIND_EVALUATION] && !stages[KIND_CONTROL])
        gap = KIND_CONTROL;
    if (stages[KIND_CONTROL] && !stages[KIND_EVALUATION] &&
        (stages[KIND_GEOMETRY] || stages[KIND_FRAGMENT]))
        gap = KIND_EVALUATION;
    if (stages[KIND_TASK] && !stages[KIND_MESH] && stages[KIND_FRAGMENT])
        gap = KIND_MESH;
    if (gap != RUNNABLE_KINDS)
        fail(context, SPK_UNSUPPORTED, "%s lacks a %s shader between the ones that it has",
             side->name, stage_name(gap));
}

static uint32_t components_written(const Stage *stage, uint32_t location)
{
    uint32_t mask = 0;
    vec_foreach(const InterfaceSlot, slot, &stage->outputs)
        if (slot->location == location)
            mask |= slot_component_mask(slot);
    return mask;
}

/* A driver may let such a read pass, and give zero. NULL if there is none. */
static const char *find_unmatched_input(Arena *arena, const Side *side)
{
    for (uint32_t kind = 0; kind < RUNNABLE_KINDS; kind++) {
        const Stage *stage = side->stages[kind], *before = side_stage_before(side, (StageKind)kind);
        if (!stage || !before)
            continue;
        vec_foreach(const InterfaceSlot, slot, &stage->inputs)
            if (slot->built_in == INTERFACE_NONE && stage_uses_slot(stage, slot) &&
                slot_component_mask(slot) & ~components_written(before, slot->location))
                return arena_printf(arena,
                                    "the %s shader of %s reads more of location %u than its %s "
                                    "shader puts out",
                                    stage_name(stage->kind), side->name, slot->location,
                                    stage_name(before->kind));
    }
    return NULL;
}

static Outcome compare(const Pairing *p, Side sides[SIDE_COUNT])
{
    Arena *arena = &p->context->arena;
    check_order(p->context, &sides[SIDE_A]);
    for (uint32_t kind = 0; kind < RUNNABLE_KINDS; kind++)
        if (!sides[SIDE_A].stages[kind] != !sides[SIDE_B].stages[kind])
            return (Outcome){SPK_DIFFERENT, arena_printf(arena, "only %s has a %s shader",
                                                         sides[!sides[SIDE_A].stages[kind]].name,
                                                         stage_name((StageKind)kind))};
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        for (uint32_t kind = 0; kind < RUNNABLE_KINDS; kind++)
            if (sides[side].stages[kind])
                stage_admit(sides[side].stages[kind], p->device->physical, sides[side].name);
    defaults_set_given(p->context, p->request, sides);
    if (sides[SIDE_A].stages[KIND_COMPUTE])
        return compare_tuned(p->device, p->request, p->observer, sides);
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        side_analyze(&sides[side]);
        const char *unmatched = find_unmatched_input(arena, &sides[side]);
        if (unmatched)
            return (Outcome){side == SIDE_A ? SPK_UNDECIDED : SPK_DIFFERENT, unmatched};
    }
    const Plan *plan = plan_make(p->device->physical, p->request, sides);
    Findings findings;
    Trial *trial = trial_prepare(p->device, plan, p->observer, &findings);
    Outcome outcome = trial_play(trial, &findings.rounds);
    device_collect(p->device);
    return outcome;
}

/* Every entry point of every module is a stage, unless a name picks among those of a module. */
static Outcome compare_pipelines(const Pairing *p)
{
    Side sides[] = {{.name = "A"}, {.name = "B"}};
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        vec_foreach(const spk_input, input, &p->request->modules[side]) {
            Module *m = read_module(p->context, input);
            IdVec entries = entry_points_named(m, p->request->entry_point);
            if (!entries.count)
                entries = entry_points_named(m, NULL);
            if (!entries.count)
                fail(p->context, SPK_UNSUPPORTED, "a module of %s has no entry point",
                     sides[side].name);
            for (uint32_t i = 0; i < entries.count; i++)
                add_stage(&sides[side], i ? read_module(p->context, input) : m, entries.data[i]);
        }
    }
    return compare(p, sides);
}

/* The one of the same stage and name, or else the only one of that stage; or zero. */
static Id find_counterpart(const Module *m, const EntryPointView *wanted)
{
    Id alike = 0;
    uint32_t count = 0;
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView entry = ir_view_entry_point(m, id);
        if (entry.model != wanted->model)
            continue;
        if (strcmp(entry.name, wanted->name) == 0)
            return id;
        alike = id;
        count++;
    }
    return count == 1 ? alike : 0;
}

static Outcome compare_entry_point(const Pairing *p, Module *a, Id entry_point)
{
    Side sides[] = {{.name = "A"}, {.name = "B"}};
    EntryPointView entry = ir_view_entry_point(a, entry_point);
    add_stage(&sides[SIDE_A], a, entry_point);
    Module *b = read_module(p->context, p->request->modules[SIDE_B].data);
    Id counterpart = find_counterpart(b, &entry);
    if (!counterpart)
        return (Outcome){SPK_DIFFERENT,
                         arena_printf(&p->context->arena, "B has no %s shader to match A's",
                                      stage_name(stage_kind(entry.model)))};
    add_stage(&sides[SIDE_B], b, counterpart);
    return compare(p, sides);
}

/* Each entry point of a lone module runs on its own. A difference outranks the lack of a verdict.
 */
static Outcome compare_modules(const Pairing *p)
{
    const spk_input *input = p->request->modules[SIDE_A].data;
    const char *name = p->request->entry_point;
    Module *m = read_module(p->context, input);
    IdVec entries = entry_points_named(m, name);
    if (!entries.count && name)
        fail(p->context, SPK_UNSUPPORTED, "A has no entry point named '%s'", name);
    if (!entries.count)
        fail(p->context, SPK_UNSUPPORTED, "A has no entry point");
    if (entries.count == 1)
        return compare_entry_point(p, m, entries.data[0]);

    Text details = {.arena = m->arena};
    spk_verdict verdict = SPK_EQUAL;
    for (uint32_t i = 0; i < entries.count && verdict != SPK_DIFFERENT; i++) {
        Outcome outcome = compare_entry_point(p, read_module(p->context, input), entries.data[i]);
        if (outcome.verdict != SPK_EQUAL)
            verdict = outcome.verdict;
        text_put(&details, i ? "\n  '" : "'");
        report_name(&details, ir_view_entry_point(m, entries.data[i]).name);
        text_printf(&details, "': %s", outcome.report);
    }
    return (Outcome){verdict, arena_printf(m->arena, "%u entry points\n  %s", entries.count,
                                           text_string(&details))};
}

Outcome verify_request(Device *device, const Request *request, const Observer *observer)
{
    Pairing pairing = {
        .device = device, .context = device->context, .request = request, .observer = observer};
    bool is_lone = request->modules[SIDE_A].count == 1 && request->modules[SIDE_B].count == 1;
    return is_lone && !request->settings.is_pipeline ? compare_modules(&pairing)
                                                     : compare_pipelines(&pairing);
}
