// A program that uses SPIRV-Tools, and prints what it gets.
//
//     host tables                     what needs no module
//     host parse FILE...              every operand, and the text
//     host codes ENV FILE...          the validator's result for each
//     host link OUT IN...
//     host variants TARGETS ARCHITECTURES OUT IN...   links by those two tables
//     host opt IN OUT [FLAG | +]...   each + starts another optimizer, on the last one's result
#include <spirv-tools/linker.hpp>
#include <spirv-tools/optimizer.hpp>

#include <cstdio>
#include <cstring>

using Words = std::vector<uint32_t>;

static Words read_module(const char *path)
{
    Words words;
    if (std::FILE *file = std::fopen(path, "rb")) {
        for (uint32_t word; std::fread(&word, sizeof word, 1, file);)
            words.push_back(word);
        std::fclose(file);
    }
    return words;
}

static int write_module(const char *path, const Words &words)
{
    std::FILE *file = std::fopen(path, "wb");
    return !file || !std::fwrite(words.data(), sizeof(uint32_t), words.size(), file) ||
           std::fclose(file);
}

static int print_tables()
{
    for (int env = 0; env < SPV_ENV_MAX; env++)
        if (env != SPV_ENV_WEBGPU_0)
            std::puts(spvTargetEnvDescription(static_cast<spv_target_env>(env)));
    for (int i = 0; i <= SPV_OPERAND_TYPE_NUM_OPERAND_TYPES; i++) {
        auto type = static_cast<spv_operand_type_t>(i);
        std::printf("%d: %d %d\n", i, spvOperandIsConcrete(type), spvOperandIsConcreteMask(type));
    }
    for (uint32_t opcode = 0; opcode < 404; opcode++)
        std::puts(spvOpcodeString(opcode));
    spv_target_env env;
    for (uint32_t vulkan = 0; vulkan < 6; vulkan++)
        for (uint32_t spirv = 0; spirv < 8; spirv++)
            if (spvParseVulkanEnv(1 << 22 | vulkan << 12, 1 << 16 | spirv << 8, &env))
                std::printf("%u %u: %d\n", vulkan, spirv, env);
    for (const char *name : {"spv1.3", "vulkan1.1spv1.4", "opencl2.0embedded", "opengl4.5", "x"}) {
        bool is_known = spvParseTargetEnv(name, &env);
        std::printf("%d %d\n", is_known, env);
    }
    return 0;
}

static spv_result_t print_header(spv_endianness_t endianness, const spv_parsed_header_t &header)
{
    std::printf("%d %x %x %u\n", endianness, header.version, header.generator, header.bound);
    return SPV_SUCCESS;
}

static spv_result_t print_instruction(const spv_parsed_instruction_t &parsed)
{
    std::printf("op %u words %u set %d type %u result %u", parsed.opcode, parsed.num_words,
                parsed.ext_inst_type, parsed.type_id, parsed.result_id);
    for (uint16_t i = 0; i < parsed.num_operands; i++) {
        const spv_parsed_operand_t &operand = parsed.operands[i];
        std::printf(" | %u+%u type %d number %d/%u = %u", operand.offset, operand.num_words,
                    operand.type, operand.number_kind, operand.number_bit_width,
                    parsed.words[operand.offset]);
        if (operand.type == SPV_OPERAND_TYPE_TYPED_LITERAL_NUMBER &&
            operand.number_kind == SPV_NUMBER_FLOATING)
            std::printf(" encoding %d", operand.fp_encoding);
    }
    std::puts("");
    return SPV_SUCCESS;
}

static int parse(char **paths)
{
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    for (; *paths; paths++) {
        Words words = read_module(*paths);
        std::string text;
        if (!tools.Parse(words, print_header, print_instruction) ||
            !tools.Disassemble(words, &text, SPV_BINARY_TO_TEXT_OPTION_INDENT))
            text = "refused\n";
        std::fputs(text.c_str(), stdout);
    }
    return 0;
}

static void print_message(spv_message_level_t level, const char *source,
                          const spv_position_t &position, const char *message)
{
    std::printf("%s: %s:%zu: %s\n", level <= SPV_MSG_ERROR ? "error" : "warning",
                source ? source : "", position.line, message);
}

static int optimize(const char *input, const char *output, char **flags)
{
    Words words = read_module(input);
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    do {
        spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
        optimizer.SetMessageConsumer(print_message);
        for (; *flags && std::strcmp(*flags, "+") != 0; flags++)
            if (!optimizer.RegisterPassFromFlag(*flags))
                return 1;
        if (!optimizer.Run(words.data(), words.size(), &words, options))
            return 1;
    } while (*flags++);
    return write_module(output, words);
}

static int print_codes(const char *target, char **paths)
{
    spv_target_env env;
    spvParseTargetEnv(target, &env);
    spvtools::Context context(env);
    for (; *paths; paths++) {
        Words words = read_module(*paths);
        std::printf("%d\n",
                    spvValidateBinary(context.CContext(), words.data(), words.size(), nullptr));
    }
    return 0;
}

static int link_modules(const char *output, char **paths, spvtools::LinkerOptions options = {})
{
    spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
    context.SetMessageConsumer(print_message);
    std::vector<Words> inputs;
    std::vector<std::string> names;
    for (; *paths; paths++) {
        inputs.push_back(read_module(*paths));
        names.emplace_back(*paths);
    }
    options.SetInFiles(names);
    Words linked;
    return spvtools::Link(context, inputs, &linked, options) != SPV_SUCCESS ||
           write_module(output, linked);
}

static int link_variants(char **words)
{
    spvtools::LinkerOptions options;
    options.SetFnVarTargetsCsv(words[0]);
    options.SetFnVarArchitecturesCsv(words[1]);
    options.SetHasFnVarCapabilities(true);
    return link_modules(words[2], words + 3, options);
}

int main(int count, char **words)
{
    std::string command = count > 1 ? words[1] : "";
    if (command == "tables")
        return print_tables();
    if (command == "parse")
        return parse(words + 2);
    if (command == "codes" && count > 2)
        return print_codes(words[2], words + 3);
    if (command == "link" && count > 2)
        return link_modules(words[2], words + 3);
    if (command == "variants" && count > 4)
        return link_variants(words + 2);
    return command == "opt" && count > 3 ? optimize(words[2], words[3], words + 4) : 2;
}
