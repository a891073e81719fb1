// libspirv.h: spvBinaryParse. Khronos' enumerators are matched to the grammar by name, because they
// differ from one release of the headers to the next.
#include "core/parse.hpp"

#include <algorithm>
#include <unordered_map>

using namespace spvkit;

namespace
{

struct Enumerator {
    std::string_view name;
    int value;
};

const Enumerator enumerators[] = {
#define ENUMERATOR(name) {#name, SPV_##name},
#include "enumerators.def" // which the build reads off the headers
#undef ENUMERATOR
};

struct Synonym {
    std::string_view start, replacement;
};

// The grammar's kinds of operand that Khronos' enumerators spell otherwise.
const Synonym operand_synonyms[] = {
    {"IdRef", "ID"},
    {"IdResultType", "TYPE_ID"},
    {"IdResult", "RESULT_ID"},
    {"IdMemorySemantics", "MEMORY_SEMANTICS_ID"},
    {"IdScope", "SCOPE_ID"},
    {"LiteralExtInstInteger", "EXTENSION_INSTRUCTION_NUMBER"},
    {"LiteralSpecConstantOpInteger", "SPEC_CONSTANT_OP_NUMBER"},
    {"LiteralContextDependentNumber", "TYPED_LITERAL_NUMBER"},
    {"Dim", "DIMENSIONALITY"},
    {"ImageFormat", "SAMPLER_IMAGE_FORMAT"},
    {"ImageOperands", "IMAGE"},
    {"KernelEnqueueFlags", "KERNEL_ENQ_FLAGS"},
    {"LegacyDebug", "DEBUG"},
    {"ClDebug", "CLDEBUG100_DEBUG"},
};

const Synonym ext_set_synonyms[] = {
    {"NonSemantic.ClspvReflection.", "NONSEMANTIC_CLSPVREFLECTION"},
    {"NonSemantic.VkspReflection.", "NONSEMANTIC_VKSPREFLECTION"},
    {"NonSemantic.Shader.DebugInfo.", "NONSEMANTIC_SHADER_DEBUGINFO_100"},
    {"NonSemantic.Graph.DebugInfo.", "NONSEMANTIC_GRAPH_DEBUGINFO"},
    {"Arm.ExperimentalMLOperations.", "ARM_EXPERIMENTAL_ML_OPERATIONS"},
};

const std::string_view mask_types[] = {
    "IMAGE",
    "FP_FAST_MATH_MODE",
    "SELECTION_CONTROL",
    "LOOP_CONTROL",
    "FUNCTION_CONTROL",
    "MEMORY_ACCESS",
    "FRAGMENT_SHADING_RATE",
    "DEBUG_INFO_FLAGS",
    "CLDEBUG100_DEBUG_INFO_FLAGS",
    "COOPERATIVE_MATRIX_OPERANDS",
    "RAW_ACCESS_CHAIN_OPERANDS",
    "COOPERATIVE_MATRIX_REDUCE",
    "TENSOR_ADDRESSING_OPERANDS",
    "MATRIX_MULTIPLY_ACCUMULATE_OPERANDS",
    "TENSOR_OPERANDS",
};

// By the value of OpTypeFloat's last operand.
const std::pair<uint32_t, std::string_view> float_encodings[] = {
    {0, "BFLOAT16"},
    {4214, "FLOAT8_E4M3"},
    {4215, "FLOAT8_E5M2"},
    {4223, "FLOAT6_E2M3"},
    {4224, "FLOAT6_E3M2"},
    {4225, "FLOAT4_E2M1"},
    {4226, "FLOAT8_UNSIGNED_E8M0"},
    {4227, "MXINT8"},
};

constexpr std::string_view operand_prefix = "OPERAND_TYPE_";

// Its letters in upper case, and its digits.
std::string essence_of(std::string_view name)
{
    std::string essence;
    for (char c : name)
        if (c != '_' && c != '.')
            essence += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    return essence;
}

int find_enumerator(std::string_view prefix, std::string_view name, int otherwise)
{
    static const auto values = [] {
        auto *all = new std::unordered_map<std::string, int>; // for threads that outlive main
        for (const Enumerator &enumerator : enumerators)
            all->emplace(essence_of(enumerator.name), enumerator.value);
        return all;
    }();
    auto found = values->find(essence_of(prefix) + essence_of(name));
    return found == values->end() ? otherwise : found->second;
}

spv_operand_type_t operand_type_of(std::string kind)
{
    for (const Synonym &synonym : operand_synonyms) {
        if (starts_with(kind, synonym.start)) {
            kind.replace(0, synonym.start.size(), synonym.replacement);
            break;
        }
    }
    // What these headers have no name for is a plain word to their users.
    return static_cast<spv_operand_type_t>(
        find_enumerator(operand_prefix, kind, SPV_OPERAND_TYPE_LITERAL_INTEGER));
}

spv_ext_inst_type_t ext_inst_type_of(std::string_view set)
{
    int otherwise = starts_with(set, "NonSemantic.") ? SPV_EXT_INST_TYPE_NONSEMANTIC_UNKNOWN
                                                     : SPV_EXT_INST_TYPE_NONE;
    for (const Synonym &synonym : ext_set_synonyms)
        if (starts_with(set, synonym.start))
            set = synonym.replacement;
    return static_cast<spv_ext_inst_type_t>(find_enumerator("EXT_INST_TYPE_", set, otherwise));
}

// Without the prefix; empty for what is no type of operand.
std::string_view name_of(spv_operand_type_t type)
{
    if (type != SPV_OPERAND_TYPE_NONE && type != SPV_OPERAND_TYPE_NUM_OPERAND_TYPES)
        for (const Enumerator &enumerator : enumerators)
            if (enumerator.value == type && starts_with(enumerator.name, operand_prefix))
                return enumerator.name.substr(operand_prefix.size());
    return {};
}

void describe_number(spv_parsed_operand_t &operand, const uint32_t *type)
{
    bool is_integer = (type[0] & 0xFFFF) == SPK_OpTypeInt, has_encoding = type[0] >> 16 > 3;
    operand.number_bit_width = type[2];
    operand.number_kind = !is_integer ? SPV_NUMBER_FLOATING
                          : type[3]   ? SPV_NUMBER_SIGNED_INT
                                      : SPV_NUMBER_UNSIGNED_INT;
    for (const auto &[value, name] : float_encodings)
        if (!is_integer && has_encoding && type[3] == value)
            operand.fp_encoding = static_cast<spv_fp_encoding_t>(
                find_enumerator("FP_ENCODING_", name, SPV_FP_ENCODING_UNKNOWN));
}

// Puts instructions into Khronos' form.
class Translator
{
  public:
    // It lasts until the next call.
    spv_parsed_instruction_t translate(const spk_instruction &instruction)
    {
        operands_.clear();
        for (size_t i = 0; i < instruction.operand_count; i++)
            operands_.push_back(translate(instruction.operands[i]));
        spv_parsed_instruction_t parsed = {};
        parsed.words = instruction.words;
        parsed.num_words = static_cast<uint16_t>(instruction.words[0] >> 16);
        parsed.opcode = static_cast<uint16_t>(instruction.words[0]);
        parsed.type_id = instruction.type;
        parsed.result_id = instruction.result;
        parsed.operands = operands_.data();
        parsed.num_operands = static_cast<uint16_t>(operands_.size());
        if (instruction.ext_set)
            parsed.ext_inst_type = ext_inst_type_of(instruction.ext_set);
        return parsed;
    }

  private:
    spv_parsed_operand_t translate(const spk_operand &operand)
    {
        auto [known, is_new] = types_.try_emplace(operand.kind);
        if (is_new)
            known->second = operand_type_of(operand.kind);
        spv_parsed_operand_t parsed = {};
        parsed.offset = static_cast<uint16_t>(operand.first_word);
        parsed.num_words = static_cast<uint16_t>(operand.word_count);
        parsed.type = known->second;
        if (operand.number_type) {
            describe_number(parsed, operand.number_type);
        } else if (parsed.type == SPV_OPERAND_TYPE_LITERAL_INTEGER) {
            parsed.number_kind = SPV_NUMBER_UNSIGNED_INT;
            parsed.number_bit_width = 32;
        } else if (parsed.type == SPV_OPERAND_TYPE_LITERAL_FLOAT) {
            parsed.number_kind = SPV_NUMBER_FLOATING;
            parsed.number_bit_width = 32;
        }
        return parsed;
    }

    std::vector<spv_parsed_operand_t> operands_;
    std::unordered_map<const char *, spv_operand_type_t> types_;
};

// Empty if the grammar has all of it.
std::string what_is_unknown(const spk_instruction &instruction)
{
    uint32_t opcode = instruction.words[0] & 0xFFFF;
    const char *name = spk_opcode_name(opcode);
    if (!name)
        return "unknown opcode " + std::to_string(opcode);
    if (opcode == SPK_OpExtInstImport) {
        std::string set = reinterpret_cast<const char *>(instruction.words + 2);
        if (ext_inst_type_of(set) == SPV_EXT_INST_TYPE_NONE)
            return "unknown extended instruction set '" + set + "'";
    }
    for (size_t i = 0; i < instruction.operand_count; i++)
        if (!instruction.operands[i].kind)
            return std::string(name) + " has an operand with the unknown value " +
                   std::to_string(instruction.words[instruction.operands[i].first_word]);
    return {};
}

template <typename Visit>
bool parse_strictly(Job &job, const spk_input &input, bool allows_unknown, Visit &&visit)
{
    size_t count = 0;
    bool is_known = true;
    auto step = [&](const spk_instruction &instruction) {
        count++;
        std::string unknown = allows_unknown ? "" : what_is_unknown(instruction);
        is_known = unknown.empty() || job.fail(unknown, count);
        return is_known && visit(instruction);
    };
    if (parse(job, input, step))
        return is_known;
    bool has_instructions = input.size > header_words * sizeof(uint32_t) &&
                            word_at(static_cast<const uint32_t *>(input.data), 0) == magic_number;
    job.messages.back().index = has_instructions ? count + 1 : 0;
    return false;
}

spv_result_t parse_header(Job &job, const spk_input &input, void *user,
                          spv_parsed_header_fn_t callback)
{
    spk_input header = {input.data, std::min(input.size, header_words * sizeof(uint32_t)), nullptr};
    if (!is_well_formed(job, header))
        return SPV_ERROR_INVALID_BINARY;
    auto words = static_cast<const uint32_t *>(input.data);
    bool is_little = *static_cast<const unsigned char *>(input.data) == (magic_number & 0xFF);
    return callback ? callback(user, is_little ? SPV_ENDIANNESS_LITTLE : SPV_ENDIANNESS_BIG,
                               word_at(words, 0), word_at(words, 1), word_at(words, 2),
                               word_at(words, 3), word_at(words, 4))
                    : SPV_SUCCESS;
}

} // namespace

bool spvkit::is_well_formed(Job &job, const spk_input &input, bool allows_unknown)
{
    return parse_strictly(job, input, allows_unknown, [](const spk_instruction &) { return true; });
}

spv_result_t spvBinaryParse(const spv_const_context context, void *user, const uint32_t *words,
                            const size_t count, spv_parsed_header_fn_t on_header,
                            spv_parsed_instruction_fn_t on_instruction, spv_diagnostic *diagnostic)
{
    if (!context)
        return SPV_ERROR_INVALID_TABLE;
    return or_out_of_memory([&] {
        Job job(context->env);
        spk_input input = job.binary_input(words, count);
        spv_result_t result = parse_header(job, input, user, on_header);
        Translator translator;
        auto hand_on = [&](const spk_instruction &instruction) {
            if (on_instruction) {
                spv_parsed_instruction_t parsed = translator.translate(instruction);
                result = on_instruction(user, &parsed);
            }
            return result == SPV_SUCCESS;
        };
        if (result == SPV_SUCCESS && !parse_strictly(job, input, false, hand_on))
            result = SPV_ERROR_INVALID_BINARY;
        job.deliver(context->consumer, Position::in_binary, diagnostic);
        return result;
    });
}

const char *spvOpcodeString(const uint32_t opcode)
{
    const char *name = spk_opcode_name(opcode);
    return name ? name + sizeof "Op" - 1 : "unknown";
}

bool spvOperandIsConcrete(spv_operand_type_t type)
{
    std::string_view name = name_of(type);
    return !name.empty() && !starts_with(name, "OPTIONAL_") && !starts_with(name, "VARIABLE_");
}

bool spvOperandIsConcreteMask(spv_operand_type_t type)
{
    return std::count(std::begin(mask_types), std::end(mask_types), name_of(type)) != 0;
}
