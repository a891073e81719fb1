/* What a plugin that reads every operand of every instruction adds to -O. */
#include <stdio.h>

#include "bench.h"
#include "spvkit/plugin.h"

static void read_all(spk_pass *pass, spk_id container)
{
    SPK_FOREACH(pass, container, id) {
        pass->opcode(pass, id);
        pass->type(pass, id);
        for (uint32_t i = 0, count = pass->operand_count(pass, id); i < count; i++)
            pass->operand(pass, id, i);
    }
}

static void visit(spk_pass *pass)
{
    for (spk_id section = SPK_CAPABILITIES; section <= SPK_FUNCTIONS; section++)
        read_all(pass, section);
    SPK_FOREACH(pass, SPK_FUNCTIONS, function)
        SPK_FOREACH(pass, function, block)
            read_all(pass, block);
}

/* Calls go through the same table whether a plugin is linked in or loaded. */
static const spk_plugin *visitor_plugin(const spk_host *host)
{
    static const spk_pass_info pass = {.size = sizeof pass, .name = "visit", .run = visit};
    static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "visitor", NULL, &pass, 1};
    (void)host;
    return &plugin;
}

static spk_recipe *make_recipe(spk_context *context, const char *flags)
{
    spk_recipe *recipe;
    bool made =
        spk_recipe_create(context, &recipe) == SPK_OK &&
        spk_recipe_add_plugin(context, recipe, visitor_plugin) == SPK_OK &&
        spk_recipe_read(context, recipe, &(spk_input){flags, strlen(flags), NULL}) == SPK_OK;
    return made ? recipe : NULL;
}

/* Zero if it failed. */
static uint64_t time_once(Bench *bench, const spk_recipe *recipe, const spk_input *input)
{
    Sample sample = {0};
    spk_buffer output;
    sample_start(&sample);
    spk_status status = spk_optimize(bench->context, recipe, input, &output);
    sample_stop(&sample);
    spk_buffer_free(bench->context, &output);
    return status == SPK_OK ? sample.nanoseconds : 0;
}

static bool run_plugin(Bench *bench)
{
    static const char *const flags[] = {"-O", "-O --insert visit@start", "-O --insert visit@end"};
    InputVec inputs = corpus_valid_modules(bench);
    spk_set_flags(bench->context, SPK_SKIP_VALIDATION);
    spk_recipe *recipes[COUNT_OF(flags)];
    for (size_t side = 0; side < COUNT_OF(flags); side++) {
        recipes[side] = make_recipe(bench->context, flags[side]);
        if (!recipes[side])
            return false;
    }

    uint64_t *best = arena_zeroed(bench->arena, uint64_t, inputs.count * COUNT_OF(flags));
    /* The difference is small beside the machine's drift, so the recipes take turns at each input,
     * each going first as often as the others. */
    for (uint32_t round = 0; round < bench->rounds * COUNT_OF(flags); round++) {
        for (uint32_t i = 0; i < inputs.count; i++) {
            for (size_t turn = 0; turn < COUNT_OF(flags); turn++) {
                size_t side = (turn + round) % COUNT_OF(flags);
                uint64_t time = time_once(bench, recipes[side], &inputs.data[i]);
                uint64_t *kept = &best[side * inputs.count + i];
                if (!time) {
                    printf("  FAILED: %s\n", inputs.data[i].name);
                    return false;
                }
                *kept = round ? MIN(*kept, time) : time;
            }
        }
    }

    double totals[COUNT_OF(flags)] = {0};
    printf("  %u inputs\n", inputs.count);
    for (size_t side = 0; side < COUNT_OF(flags) && inputs.count; side++) {
        for (uint32_t i = 0; i < inputs.count; i++)
            totals[side] += (double)best[side * inputs.count + i] / 1e6;
        printf("  %-26s %10.2f ms %+7.1f%%\n", flags[side], totals[side],
               (totals[side] / totals[0] - 1) * 100);
    }
    return inputs.count;
}

const Job plugin_job = {"plugin", "-O with and without a plugin that visits every instruction",
                        true, run_plugin};
