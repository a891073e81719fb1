#include "driver/statistics.h"

#include "format/binary/binary.h"
#include "ir/function.h"

static void count_block(const Module *m, Id block, uint32_t *values)
{
    values[STATISTIC_BLOCKS]++;
    ir_foreach(m, block, id) {
        uint32_t op = ir_op(m, id);
        values[STATISTIC_LOOPS] += op == OpLoopMerge;
        values[STATISTIC_CALLS] += op == OpFunctionCall;
        values[STATISTIC_LOCAL_VARIABLES] += op_is_variable(op);
        values[STATISTIC_LOADS] += op == OpLoad;
        values[STATISTIC_STORES] += op == OpStore;
    }
}

Statistics statistics_gather(const Module *m)
{
    Statistics statistics = {0};
    uint32_t *values = statistics.values;
    values[STATISTIC_BYTES] = binary_write(m).count * 4;
    ir_foreach(m, SECTION_GLOBALS, id)
        values[STATISTIC_GLOBALS]++;
    ir_foreach_function(m, function) {
        values[STATISTIC_FUNCTIONS]++;
        values[STATISTIC_INSTRUCTIONS] += ir_count_instructions(m, function);
        ir_foreach(m, function, block)
            count_block(m, block, values);
    }
    return statistics;
}

void statistics_print(const Statistics *before, const Statistics *after, Text *text)
{
    static const char names[STATISTIC_COUNT][16] = {
        "bytes", "instructions",    "functions", "blocks", "loops",
        "calls", "local variables", "loads",     "stores", "globals"};
    text_printf(text, "  %-16s %10s %10s\n", "", "before", "after");
    for (size_t i = 0; i < STATISTIC_COUNT; i++)
        text_printf(text, "  %-16s %10u %10u\n", names[i], before->values[i], after->values[i]);
}
