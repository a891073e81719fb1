/* spk_link beside libSPIRV-Tools-link, on generated programs of more and more modules. Module i
 * calls modules 2i+1 and 2i+2, so all are needed. Each has a uniform block that all declare, a
 * struct and constants of its own, an export that is used and one that is not. */
#include <stdio.h>

#include "bench.h"
#include "link_peer.h"
#include "os/clock.h"

enum {
    STEPS = 12, /* in each function; a step is three instructions */
    CALLEES = 2
};

static const uint32_t module_counts[] = {2, 10, 100, 300, 1000};

static void put_function(Text *text, const char *name, uint32_t callee_count)
{
    text_printf(text,
                "%%%s = OpFunction %%vec4 None %%signature\n"
                "%%%s_v0 = OpFunctionParameter %%vec4\n%%%s_entry = OpLabel\n",
                name, name, name);
    for (uint32_t i = 0; i < STEPS; i++) {
        text_printf(text, "%%%s_p%u = OpAccessChain %%field %%scene %%first\n", name, i);
        text_printf(text, "%%%s_l%u = OpLoad %%vec4 %%%s_p%u\n", name, i, name, i);
        if (i < callee_count)
            text_printf(text, "%%%s_v%u = OpFunctionCall %%vec4 %%callee%u %%%s_v%u\n", name, i + 1,
                        i, name, i);
        else
            text_printf(text,
                        "%%%s_v%u = OpExtInst %%vec4 %%glsl Fma %%%s_v%u %%%s_l%u %%weights\n",
                        name, i + 1, name, i, name, i);
    }
    text_printf(text, "OpReturnValue %%%s_v%u\nOpFunctionEnd\n", name, STEPS);
}

static void put_annotations(Text *text, uint32_t index, uint32_t callee_count)
{
    text_printf(text,
                "OpName %%used \"used%u\"\nOpName %%unused \"unused%u\"\nOpName %%own \"Own%u\"\n"
                "OpName %%block \"Scene\"\nOpMemberName %%block 0 \"tint\"\n"
                "OpDecorate %%used LinkageAttributes \"used%u\" Export\n"
                "OpDecorate %%unused LinkageAttributes \"unused%u\" Export\n"
                "OpDecorate %%block Block\nOpMemberDecorate %%block 0 Offset 0\n"
                "OpDecorate %%scene DescriptorSet 0\nOpDecorate %%scene Binding 0\n",
                index, index, index, index, index);
    for (uint32_t i = 0; i < callee_count; i++)
        text_printf(text, "OpDecorate %%callee%u LinkageAttributes \"used%u\" Import\n", i,
                    CALLEES * index + i + 1);
}

static void put_declarations(Text *text, uint32_t index, uint32_t callee_count)
{
    text_printf(
        text,
        "%%void = OpTypeVoid\n%%int = OpTypeInt 32 1\n%%float = OpTypeFloat 32\n"
        "%%vec4 = OpTypeVector %%float 4\n%%first = OpConstant %%int 0\n"
        "%%half = OpConstant %%float 0.5\n%%weight = OpConstant %%float %u\n"
        "%%weights = OpConstantComposite %%vec4 %%weight %%half %%weight %%half\n"
        "%%own = OpTypeStruct %%vec4 %%int\n%%block = OpTypeStruct %%vec4\n"
        "%%pointer = OpTypePointer Uniform %%block\n%%field = OpTypePointer Uniform %%vec4\n"
        "%%scene = OpVariable %%pointer Uniform\n"
        "%%signature = OpTypeFunction %%vec4 %%vec4\n%%action = OpTypeFunction %%void\n",
        index);
    if (!index)
        text_put(text,
                 "%output = OpTypePointer Output %vec4\n%color = OpVariable %output Output\n");
    for (uint32_t i = 0; i < callee_count; i++)
        text_printf(text,
                    "%%callee%u = OpFunction %%vec4 None %%signature\n"
                    "%%argument%u = OpFunctionParameter %%vec4\nOpFunctionEnd\n",
                    i, i);
}

static bool generate(Bench *bench, uint32_t index, uint32_t count, spk_input *module)
{
    uint32_t first_callee = CALLEES * index + 1;
    uint32_t callee_count = first_callee < count ? MIN(count - first_callee, CALLEES) : 0;
    Text text = {.arena = bench->arena};
    text_put(&text, "OpCapability Shader\nOpCapability Linkage\n"
                    "%glsl = OpExtInstImport \"GLSL.std.450\"\nOpMemoryModel Logical GLSL450\n");
    if (!index)
        text_put(&text, "OpEntryPoint Vertex %main \"main\" %color\n");
    put_annotations(&text, index, callee_count);
    if (!index)
        text_put(&text, "OpDecorate %color Location 0\n");
    put_declarations(&text, index, callee_count);
    put_function(&text, "used", callee_count);
    put_function(&text, "unused", 0);
    if (!index)
        text_put(&text, "%main = OpFunction %void None %action\n%entry = OpLabel\n"
                        "%result = OpFunctionCall %vec4 %used %weights\nOpStore %color %result\n"
                        "OpReturn\nOpFunctionEnd\n");

    spv_context assembler = spvContextCreate(SPV_ENV_UNIVERSAL_1_3);
    spv_binary binary = NULL;
    bool assembled = spvTextToBinary(assembler, text.data, text.size, &binary, NULL) == SPV_SUCCESS;
    spvContextDestroy(assembler);
    if (assembled)
        *module = (spk_input){binary->code, binary->wordCount * 4, NULL};
    return assembled;
}

static bool time_ours(Bench *bench, const spk_input *modules, uint32_t count, uint32_t flags,
                      uint64_t *best)
{
    spk_buffer output;
    spk_set_flags(bench->context, flags);
    uint64_t start = clock_cpu();
    spk_status status = spk_link(bench->context, modules, count, NULL, &output);
    uint64_t elapsed = clock_cpu() - start;
    *best = MIN(*best, elapsed);
    spk_buffer_free(bench->context, &output);
    return status == SPK_OK;
}

static bool measure(Bench *bench, uint32_t count)
{
    spk_input *modules = arena_array(bench->arena, spk_input, count);
    const uint32_t **words = arena_array(bench->arena, const uint32_t *, count);
    size_t *word_counts = arena_array(bench->arena, size_t, count), bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!generate(bench, i, count, &modules[i]))
            return false;
        words[i] = modules[i].data;
        word_counts[i] = modules[i].size / 4;
        bytes += modules[i].size;
    }

    uint64_t ours = UINT64_MAX, validated = UINT64_MAX, peer = 0, elapsed = 0;
    /* A small link is repeated, or it would measure how the other tool left the caches. */
    uint32_t repeats = MAX(100 / count, 1);
    for (uint32_t round = 0; round < bench->rounds; round++) {
        for (uint32_t i = 0; i < repeats; i++)
            if (!time_ours(bench, modules, count, SPK_SKIP_VALIDATION, &ours) ||
                !time_ours(bench, modules, count, 0, &validated))
                return false;
        for (uint32_t i = 0; i < repeats && !bench->without_peer; i++) {
            if (!link_peer_run(bench->peer_env, words, word_counts, count, clock_cpu, &elapsed))
                return false;
            peer = peer ? MIN(peer, elapsed) : elapsed;
        }
    }
    printf("  %7u %9zu %10.3f %10.1f %12.3f", count, bytes, (double)ours / 1e6,
           (double)ours / 1e3 / count, (double)validated / 1e6);
    if (peer)
        printf(" %13.3f %7.1f", (double)peer / 1e6, (double)peer / (double)ours);
    printf("\n");
    return true;
}

static bool run_link(Bench *bench)
{
    printf("  %7s %9s %10s %10s %12s %13s %7s\n", "modules", "bytes", "ms", "us/module",
           "validated ms", "spirv-link ms", "faster");
    for (size_t i = 0; i < COUNT_OF(module_counts); i++) {
        if (!measure(bench, module_counts[i])) {
            printf("  FAILED: linking %u modules\n", module_counts[i]);
            return false;
        }
    }
    return true;
}

const Job link_job = {"link", "linking 2 to 1,000 generated modules", true, run_link};
