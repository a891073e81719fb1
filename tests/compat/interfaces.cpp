// The C and C++ interfaces of SPIRV-Tools, as a host uses them.
#include <spirv-tools/linker.hpp>
#include <spirv-tools/optimizer.hpp>
#include <spvkit/spirv_tools.h>

#include <sstream>
#include <stdexcept>
#include <thread>

extern "C" {
#include "harness/unit.h"
}

using namespace spvtools;
using Words = std::vector<uint32_t>;

// As a fork and DXC define them.
class spvtools::opt::Pass
{
};
struct spvtools::opt::DescriptorSetAndBinding {
    uint32_t descriptor_set, binding;
};

constexpr spv_target_env env = SPV_ENV_UNIVERSAL_1_3;

const std::string library = R"(OpCapability Shader
OpCapability Linkage
OpCapability Int16
OpMemoryModel Logical GLSL450
)";

const std::string vertex = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %idle %first %second
OpName %idle "idle"
OpName %first "first"
OpName %second "second"
OpDecorate %idle Location 0
OpDecorate %first Location 0
OpDecorate %second Location 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%one = OpConstant %float 1
%input = OpTypePointer Input %float
%output = OpTypePointer Output %float
%idle = OpVariable %input Input
%first = OpVariable %output Output
%second = OpVariable %output Output
%main = OpFunction %void None %signature
%entry = OpLabel
OpStore %first %one
OpStore %second %one
OpReturn
OpFunctionEnd)";

const std::string fragment = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %first %second %colour
OpExecutionMode %main OriginUpperLeft
OpDecorate %first Location 0
OpDecorate %second Location 1
OpDecorate %colour Location 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%input = OpTypePointer Input %float
%output = OpTypePointer Output %float
%first = OpVariable %input Input
%second = OpVariable %input Input
%colour = OpVariable %output Output
%main = OpFunction %void None %signature
%entry = OpLabel
%value = OpLoad %float %second
OpStore %colour %value
OpReturn
OpFunctionEnd)";

struct Heard {
    std::string text;
    spv_position_t position = {};
    int count = 0;

    MessageConsumer consumer()
    {
        return [this](spv_message_level_t, const char *, const spv_position_t &place,
                      const char *message) {
            text += message;
            position = place;
            count++;
        };
    }
};

static bool has(const std::string &text, const char *part)
{
    return text.find(part) != text.npos;
}

static Words assemble(const std::string &text)
{
    Words words;
    assert_true(SpirvTools(env).Assemble(text, &words));
    return words;
}

static std::string text_of(const Words &words)
{
    std::string text;
    assert_true(SpirvTools(env).Disassemble(words, &text));
    return text;
}

static std::string optimized(const std::string &text, const Optimizer &optimizer)
{
    Words words = assemble(text);
    assert_true(optimizer.Run(words.data(), words.size(), &words));
    return text_of(words);
}

TEST(text_errors_have_their_place_counted_from_zero)
{
    Context context(env);
    const char text[] = "OpNop\n  OpCapability Nonsense\n";
    spv_binary binary = nullptr;
    spv_diagnostic diagnostic = nullptr;
    assert_int_equal(spvTextToBinary(context.CContext(), text, sizeof text, &binary, &diagnostic),
                     SPV_ERROR_INVALID_TEXT);
    assert_null(binary);
    assert_true(diagnostic->isTextSource);
    assert_int_equal(diagnostic->position.line, 1);
    assert_int_equal(diagnostic->position.column, 15);
    assert_int_equal(diagnostic->position.index, 21);
    spvDiagnosticDestroy(diagnostic);
    spvTextToBinary(context.CContext(), "OpName\n ", 8, &binary, &diagnostic);
    assert_true(diagnostic->position.line == 1 && diagnostic->position.column == 1);
    spvDiagnosticDestroy(diagnostic);
    assert_int_equal(assemble("").size(), 5);
    assert_int_equal(assemble("; Version: 1.0\nOpNop")[1], 0x10300);
}

TEST(the_assembler_refuses_what_khronos_does)
{
    const std::string on_a_number = " %x = OpUndef %type OpSwitch %x %a 1 %b";
    const std::pair<std::string, std::string> good_and_bad[] = {
        {"%a = OpCopyObject %b %c", "%a = OpCopyLogical %b %c"},
        {"%a = OpExtInstImport \"NonSemantic.Mine\"", "%a = OpExtInstImport \"Mine\""},
        {"%a = OpLabel %a = OpLabel", "%a = OpTypeVoid %a = OpTypeBool"},
        {"%a = OpTypeFloat 16 BFloat16KHR", "%a = OpTypeFloat 32 BFloat16KHR"},
        {"%a = OpTypeInt 8 1 %b = OpConstant %a -0", "%a = OpTypeInt 8 0 %b = OpConstant %a -0"},
        {"%type = OpTypeInt 32 0" + on_a_number, "%type = OpTypeFloat 32" + on_a_number},
    };
    for (const auto &[good, bad] : good_and_bad) {
        Words words = assemble(good);
        assert_false(SpirvTools(env).Assemble(bad, &words));
    }
}

static spv_result_t verdict(const Words &words, spv_target_env target = env)
{
    return spvValidateBinary(Context(target).CContext(), words.data(), words.size(), nullptr);
}

TEST(validation_gives_a_code_and_one_message_with_its_instruction)
{
    Words cut = assemble(vertex);
    cut.resize(9);
    assert_int_equal(verdict(assemble(vertex)), SPV_SUCCESS);
    assert_int_equal(verdict({}), SPV_ERROR_INVALID_BINARY);
    assert_int_equal(verdict(cut), SPV_ERROR_INVALID_BINARY);
    assert_int_equal(verdict(assemble(vertex), SPV_ENV_VULKAN_1_0), SPV_ERROR_WRONG_VERSION);
    assert_int_equal(verdict(assemble(library + "OpCapability Int8")), SPV_ERROR_INVALID_LAYOUT);
    assert_int_equal(verdict(assemble(library + "%a = OpTypeVector %b 2")), SPV_ERROR_INVALID_ID);
    assert_int_equal(verdict(assemble(library + "%a = OpTypePipe ReadOnly")),
                     SPV_ERROR_INVALID_CAPABILITY);

    SpirvTools tools(env);
    Heard heard;
    tools.SetMessageConsumer(heard.consumer());
    assert_false(tools.Validate(assemble(library + "%a = OpTypeInt 64 0 %b = OpTypeFloat 64")));
    assert_int_equal(heard.count, 1);
    assert_int_equal(heard.position.index, 5);
    assert_true(has(heard.text, "OpTypeInt 64 0"));
}

TEST(the_validator_takes_its_options)
{
    Words words = assemble(library + "%int = OpTypeInt 32 0 %pair = OpTypeStruct %int %int");
    ValidatorOptions options;
    options.SetUniversalLimit(spv_validator_limit_max_id_bound, 0x3FFFFFFF);
    assert_true(SpirvTools(env).Validate(words.data(), words.size(), options));
    options.SetUniversalLimit(spv_validator_limit_max_struct_members, 1);
    assert_false(SpirvTools(env).Validate(words.data(), words.size(), options));
    assert_false(Optimizer(env).Run(words.data(), words.size(), &words, options, false));
    assert_true(Optimizer(env).Run(words.data(), words.size(), &words, options, true));
}

TEST(a_parser_may_stop_and_anything_may_throw)
{
    Words words = assemble(vertex);
    int count = 0;
    auto stop = [](void *counted, const spv_parsed_instruction_t *) {
        return ++*static_cast<int *>(counted) == 2 ? SPV_REQUESTED_TERMINATION : SPV_SUCCESS;
    };
    assert_int_equal(spvBinaryParse(Context(env).CContext(), &count, words.data(), words.size(),
                                    nullptr, stop, nullptr),
                     SPV_REQUESTED_TERMINATION);
    assert_int_equal(count, 2);

    SpirvTools tools(env);
    Optimizer optimizer(env);
    auto raise = [](auto &&...) -> spv_result_t { throw std::runtime_error("the host's"); };
    tools.SetMessageConsumer(raise);
    optimizer.SetMessageConsumer(raise);
    const std::function<bool()> calls[] = {
        [&] { return tools.Parse(words, nullptr, raise); },
        [&] { return tools.Validate({}); },
        [&] { return optimizer.Run(words.data(), 7, &words); },
    };
    for (const auto &call : calls) {
        try {
            call();
        } catch (const std::runtime_error &) {
            count++;
        }
    }
    assert_int_equal(count, 5);
    assert_true(tools.Validate(words) && optimizer.Run(words.data(), words.size(), &words));
}

TEST(a_module_may_come_in_the_other_byte_order)
{
    const Words words = assemble(vertex);
    Words swapped, output;
    for (uint32_t word : words)
        swapped.push_back(__builtin_bswap32(word));
    assert_true(text_of(swapped) == text_of(words));
    assert_true(Optimizer(env).Run(swapped.data(), swapped.size(), &output) && output == words);
}

TEST(every_token_runs)
{
#define PASS(Name, flag) Create##Name##Pass(),
    Optimizer::PassToken tokens[] = {
#include "../../compat/opt/passes.def"
        CreateNullPass(),
        CreateLoopFissionPass(SIZE_MAX),
        CreateLoopFusionPass(4),
        CreateLoopUnrollPass(true),
        CreateLoopUnrollPass(false, 2),
        CreateScalarReplacementPass(),
        CreateReduceLoadSizePass(),
        CreateConvertToSampledImagePass({}),
        CreateConvertToSampledImagePass({{0, 1}, {2, 3}}),
        CreateSwitchDescriptorSetPass(0, 1),
        CreateModifyMaximalReconvergencePass(true),
    };
    for (Optimizer::PassToken &token : tokens) {
        Heard heard;
        Optimizer optimizer(env);
        optimizer.SetMessageConsumer(heard.consumer());
        Words words = assemble(vertex);
        if (!optimizer.RegisterPass(std::move(token)).Run(words.data(), words.size(), &words))
            fail_msg("%s: %s", optimizer.GetPassNames()[0], heard.text.c_str());
    }
}

TEST(defaults_are_set_by_text_and_by_bits)
{
    std::string text = library + R"(OpDecorate %a SpecId 1 OpDecorate %b SpecId 2
        OpDecorate %c SpecId 3
        %float = OpTypeFloat 32 %short = OpTypeInt 16 1 %bool = OpTypeBool
        %a = OpSpecConstant %float 0 %b = OpSpecConstant %short 0 %c = OpSpecConstantFalse %bool)";
    std::unordered_map<uint32_t, std::string> texts = {{1, "1.5"}, {2, "-2"}, {3, "true"}};
    std::unordered_map<uint32_t, Words> bits = {{1, {0x3FC00000}}, {2, {0xFFFE}}, {3, {7}}};
    std::string expected =
        optimized(text, Optimizer(env).RegisterPass(CreateSetSpecConstantDefaultValuePass(texts)));
    assert_true(has(expected, "%float 1.5") && has(expected, "%short -2") && has(expected, "True"));
    std::string got = optimized(text, Optimizer(env)
                                          .RegisterPass(CreateSetSpecConstantDefaultValuePass(bits))
                                          .RegisterPass(CreateCompactIdsPass()));
    assert_string_equal(got.c_str(), expected.c_str());
}

TEST(outputs_that_the_next_stage_does_not_read_are_removed)
{
    std::unordered_set<uint32_t> locations, built_ins;
    Optimizer earlier(env); // made before the sets are filled
    earlier.RegisterPass(CreateEliminateDeadOutputStoresPass(&locations, &built_ins))
        .RegisterPass(CreateAggressiveDCEPass(false, true));
    std::string none_live = optimized(vertex, earlier);
    assert_false(has(none_live, "%first") || has(none_live, "%second"));

    optimized(fragment,
              Optimizer(env).RegisterPass(CreateAnalyzeLiveInputPass(&locations, &built_ins)));
    assert_true(locations == std::unordered_set<uint32_t>{1} && built_ins.empty());
    std::string text = optimized(vertex, earlier);
    assert_true(has(text, "OpStore %second") && !has(text, "%first"));
}

TEST(each_pass_preserves_the_interface_or_not)
{
    assert_false(has(optimized(vertex, Optimizer(env).RegisterPerformancePasses()), "%idle"));
    Optimizer optimizer(env);
    assert_true(has(optimized(vertex, optimizer.RegisterPerformancePasses(true)), "%idle"));
    assert_false(
        has(optimized(vertex, optimizer.RegisterPass(CreateAggressiveDCEPass())), "%idle"));
}

TEST(a_failure_is_explained_and_leaves_the_output)
{
    Heard heard;
    Optimizer optimizer(env);
    optimizer.SetMessageConsumer(heard.consumer());
    assert_false(optimizer.RegisterPassFromFlag("--strip-debgu"));
    assert_true(has(heard.text, "--strip-debug"));
    assert_false(optimizer.RegisterPassFromFlag("--plugin=no-flag-loads-code.so"));

    Words words = assemble(vertex), output = {42};
    OptimizerOptions options;
    options.set_max_id_bound(5);
    assert_false(optimizer.Run(words.data(), words.size(), &output, options));
    optimizer.RegisterPass(std::make_unique<opt::Pass>());
    assert_false(optimizer.Run(words.data(), words.size(), &output));
    assert_true(has(heard.text, "id bound") && has(heard.text, "plugin") && output == Words{42});
}

TEST(listings_and_times_go_to_their_streams)
{
    std::ostringstream listings, times;
    Optimizer optimizer(env);
    optimizer.SetPrintAll(&listings).SetTimeReport(&times).RegisterPass(CreateStripDebugInfoPass());
    optimized(vertex, optimizer);
    assert_true(has(listings.str(), "OpName") && !has(listings.str(), "CPU time"));
    assert_true(has(times.str(), "strip-debug") && !has(times.str(), "OpName"));
}

TEST(a_call_gives_words_to_optimizers_on_all_threads)
{
    spv_diagnostic diagnostic = nullptr;
    assert_int_equal(spvkitSetOptions("--strip-debug", &diagnostic), SPV_SUCCESS);
    assert_int_equal(spvkitSetOptions("--insert ssa@nowhere", &diagnostic),
                     SPV_ERROR_INVALID_VALUE);
    assert_true(has(diagnostic->error, "nowhere"));
    spvDiagnosticDestroy(diagnostic);

    Optimizer optimizer(env);
    optimizer.RegisterPerformancePasses();
    const Words input = assemble(vertex);
    std::vector<Words> results(4);
    std::vector<std::thread> threads;
    for (Words &result : results)
        threads.emplace_back([&] { optimizer.Run(input.data(), input.size(), &result); });
    for (std::thread &thread : threads)
        thread.join();
    for (const Words &result : results)
        assert_true(result == results[0] && !has(text_of(result), "OpName"));

    assert_int_equal(spvkitSetOptions(nullptr, nullptr), SPV_SUCCESS);
    assert_true(has(optimized(vertex, optimizer), "OpName"));
}

TEST(modules_are_linked)
{
    auto module = [](const std::string &linkage, const char *rest) {
        return assemble(library + "OpDecorate %x LinkageAttributes \"x\" " + linkage +
                        " %float = OpTypeFloat 32 %pointer = OpTypePointer Private %float " + rest);
    };
    Words importer = module("Import", R"(%x = OpVariable %pointer Private
        %signature = OpTypeFunction %float
        %get = OpFunction %float None %signature %entry = OpLabel
        %value = OpLoad %float %x OpReturnValue %value OpFunctionEnd)");
    Words exporter = module("Export", "%one = OpConstant %float 1 "
                                      "%x = OpVariable %pointer Private %one");
    Context context(env);
    Heard heard;
    context.SetMessageConsumer(heard.consumer());
    LinkerOptions options;
    options.SetCreateLibrary(true);
    Words linked;
    assert_int_equal(Link(context, {importer, exporter}, &linked, options), SPV_SUCCESS);
    assert_true(has(text_of(linked), "Export") && !has(text_of(linked), "Import"));
    assert_int_equal(Link(context, {exporter, exporter}, &linked, options),
                     SPV_ERROR_INVALID_BINARY);
    assert_true(has(heard.text, "module 2"));

    exporter[1] = 0x10100;
    assert_int_equal(Link(context, {importer, exporter}, &linked, options), SPV_ERROR_INTERNAL);
    options.SetUseHighestVersion(true);
    assert_int_equal(Link(context, {importer, exporter}, &linked, options), SPV_SUCCESS);
}

// Khronos' hosts link what is not valid, and find all of it again.
TEST(linking_keeps_everything_and_leaves_a_right_order)
{
    const std::string start = "OpCapability Addresses OpCapability Kernel OpCapability Linkage "
                              "OpCapability Int8 OpMemoryModel Physical64 OpenCL ";
    const std::string types = R"(OpTypeForwardPointer %link CrossWorkgroup
        %node = OpTypeStruct %link %link = OpTypePointer CrossWorkgroup %node
        %void = OpTypeVoid %byte = OpTypeInt 8 0 )";
    auto with = [](const std::string &kind) {
        return "OpDecorate %head LinkageAttributes \"head\" " + kind +
               " OpDecorate %visit LinkageAttributes \"visit\" " + kind + " ";
    };
    Words program = assemble(start + R"(OpEntryPoint Kernel %main "main" OpName %idle "idle" )" +
                             with("Import") + types + R"(
        %bytes = OpTypePointer CrossWorkgroup %byte %holder = OpTypePointer CrossWorkgroup %link
        %taker = OpTypeFunction %void %bytes
        %head = OpVariable %link CrossWorkgroup %idle = OpVariable %holder CrossWorkgroup %head
        %visit = OpFunction %void None %taker %unused = OpFunctionParameter %bytes OpFunctionEnd
        %main = OpFunction %void None %taker %given = OpFunctionParameter %bytes %entry = OpLabel
        %call = OpFunctionCall %void %visit %given OpReturn OpFunctionEnd)");
    Words exporter = assemble(start + R"(OpName %input "input" )" + with("Export") + types + R"(
        %taker = OpTypeFunction %void %link %to_input = OpTypePointer Input %byte
        %head = OpVariable %link CrossWorkgroup %input = OpVariable %to_input Input
        %visit = OpFunction %void None %taker %first = OpFunctionParameter %link %entry = OpLabel
        %value = OpLoad %byte %input OpReturn OpFunctionEnd)");
    Context context(env);
    LinkerOptions options;
    Words linked;
    assert_int_equal(Link(context, {program, exporter}, &linked), SPV_ERROR_INVALID_BINARY);
    options.SetAllowPtrTypeMismatch(true);
    assert_int_equal(Link(context, {program, exporter}, &linked, options), SPV_SUCCESS);
    assert_int_equal(verdict(linked), SPV_SUCCESS);
    std::string text = text_of(linked);
    assert_true(has(text, "\"main\" %input") && has(text, "%idle = ") && has(text, "OpBitcast"));
    assert_true(text.find("OpTypeStruct") == text.rfind("OpTypeStruct") && !has(text, "Linkage"));

    Words invalid = assemble(start + "%float = OpTypeFloat 32 %x = OpVariable %float Input");
    assert_int_equal(Link(context, {invalid, invalid}, &linked), SPV_SUCCESS);
    assert_int_equal(Link(context, {invalid, assemble(library)}, &linked), SPV_ERROR_INTERNAL);
    assert_int_equal(Link(context, {invalid, assemble("")}, &linked), SPV_ERROR_INVALID_BINARY);
    assert_int_equal(Link(context, {invalid, {}}, &linked), SPV_ERROR_INVALID_BINARY);
}

TEST(an_optimizer_without_passes_drops_what_does_nothing)
{
    const std::string start = library + R"(%file = OpString "a" %void = OpTypeVoid
        %fn = OpTypeFunction %void %f = OpFunction %void None %fn %entry = OpLabel OpLine %file 1 1 )";
    const std::string end =
        " OpBranch %next %next = OpLabel OpLine %file 1 1 OpReturn OpFunctionEnd";
    assert_true(optimized(start + "OpNop OpLine %file 1 1" + end, Optimizer(env)) ==
                text_of(assemble(start + end)));
}

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(text_errors_have_their_place_counted_from_zero),
        cmocka_unit_test(the_assembler_refuses_what_khronos_does),
        cmocka_unit_test(validation_gives_a_code_and_one_message_with_its_instruction),
        cmocka_unit_test(the_validator_takes_its_options),
        cmocka_unit_test(a_parser_may_stop_and_anything_may_throw),
        cmocka_unit_test(a_module_may_come_in_the_other_byte_order),
        cmocka_unit_test(every_token_runs),
        cmocka_unit_test(defaults_are_set_by_text_and_by_bits),
        cmocka_unit_test(outputs_that_the_next_stage_does_not_read_are_removed),
        cmocka_unit_test(each_pass_preserves_the_interface_or_not),
        cmocka_unit_test(a_failure_is_explained_and_leaves_the_output),
        cmocka_unit_test(listings_and_times_go_to_their_streams),
        cmocka_unit_test(a_call_gives_words_to_optimizers_on_all_threads),
        cmocka_unit_test(modules_are_linked),
        cmocka_unit_test(linking_keeps_everything_and_leaves_a_right_order),
        cmocka_unit_test(an_optimizer_without_passes_drops_what_does_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
