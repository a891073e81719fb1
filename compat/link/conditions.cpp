#include "link/conditions.hpp"

#include <charconv>

namespace spvkit
{
namespace
{

using Fields = std::vector<std::string_view>;

// Without the blanks around them.
Fields split(std::string_view text, char separator)
{
    Fields fields;
    for (size_t start = 0, end; start <= text.size(); start = end + 1) {
        end = std::min(text.find(separator, start), text.size());
        std::string_view field = text.substr(start, end - start);
        field.remove_prefix(std::min(field.find_first_not_of(" \t\r"), field.size()));
        fields.push_back(field.substr(0, field.find_last_not_of(" \t\r") + 1));
    }
    return fields;
}

struct Row {
    size_t input;
    Words numbers;
};

// A row is an input's name and numbers. Its features, if the table has them, are any number of
// those with '/' between.
bool read_table(Job &job, std::string_view text, const std::string &heading,
                const std::vector<std::string> &inputs, std::vector<Row> &rows)
{
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    text.remove_prefix(starts_with(text, byte_order_mark) ? byte_order_mark.size() : 0);
    Fields lines = split(text, '\n'), columns = split(heading, ',');
    lines.erase(std::remove(lines.begin(), lines.end(), ""), lines.end());
    if (!lines.empty() && split(lines[0], ',') != columns)
        return job.fail("a table of variants must start with the line '" + heading + "'");

    for (size_t i = 1; i < lines.size(); i++) {
        auto refuse = [&](std::string_view part, const char *why) {
            return job.fail("in the row '" + std::string(lines[i]) + "', '" + std::string(part) +
                            "' " + why);
        };
        Fields fields = split(lines[i], ',');
        if (fields.size() != columns.size())
            return refuse(heading, "are the fields to give");
        Row row = {static_cast<size_t>(std::find(inputs.begin(), inputs.end(), fields[0]) -
                                       inputs.begin()),
                   {}};
        if (row.input == inputs.size())
            return refuse(fields[0], "is not the name of an input");
        if (columns.back() == "features") {
            Fields features = fields.back().empty() ? Fields{} : split(fields.back(), '/');
            fields.pop_back();
            fields.insert(fields.end(), features.begin(), features.end());
        }
        for (size_t at = 1; at < fields.size(); at++) {
            const char *end = fields[at].data() + fields[at].size();
            auto [stop, error] =
                std::from_chars(fields[at].data(), end, row.numbers.emplace_back());
            if (stop != end || error != std::errc())
                return refuse(fields[at], "is not an unsigned 32-bit number");
        }
        rows.push_back(std::move(row));
    }
    return true;
}

} // namespace

bool read_demands(Job &job, const spvtools::LinkerOptions &options, std::vector<Demands> &demands)
{
    static const std::set<uint32_t> comparisons = {SPK_OpIEqual,       SPK_OpINotEqual,
                                                   SPK_OpULessThan,    SPK_OpULessThanEqual,
                                                   SPK_OpUGreaterThan, SPK_OpUGreaterThanEqual};
    std::vector<std::string> inputs = options.GetInFiles();
    inputs.resize(demands.size());
    std::vector<Row> targets, architectures;
    if (!read_table(job, options.GetFnVarTargetsCsv(), "module,target,features", inputs, targets) ||
        !read_table(job, options.GetFnVarArchitecturesCsv(),
                    "module,category,family,op,architecture", inputs, architectures))
        return false;
    for (const auto &[input, numbers] : targets)
        demands[input].targets.push_back(numbers);
    for (const auto &[input, numbers] : architectures) {
        if (!comparisons.count(numbers[2]))
            return job.fail(inputs[input] + ": " + std::to_string(numbers[2]) +
                            " is not the opcode of a comparison of unsigned integers");
        demands[input].families[{numbers[0], numbers[1]}].push_back(numbers);
    }
    return true;
}

Conditions::Conditions(Module &module, const std::vector<Demands> &demands) : module_(module)
{
    for (const Instruction &global : module.sections[globals])
        if (global.name == "TypeBool")
            bool_type_ = global.result;
    if (!bool_type_) {
        bool_type_ = module.new_id();
        declarations.push_back(make_instruction(SPK_OpTypeBool, {bool_type_}));
    }

    Choices variants;
    for (uint32_t input = 1; input < demands.size(); input++) {
        known_[{input}] = meets(demands[input]);
        variants.insert(input);
    }
    Words of_base = {meets(demands[0])};
    if (!variants.empty())
        of_base.push_back(declare(SPK_OpSpecConstantOp, {SPK_OpLogicalNot}, {of(variants)}));
    known_[{0}] = join(SPK_OpLogicalAnd, of_base);

    for (uint32_t input = 0; input < demands.size(); input++) {
        Instruction name = make_instruction(SPK_OpName, {of({input})});
        name.append_text(module.input_names[input]);
        if (name.words[1])
            module.sections[names].push_back(std::move(name));
    }
}

uint32_t Conditions::of(const Choices &choices)
{
    if (!known_.count(choices)) {
        Words each;
        for (uint32_t input : choices)
            each.push_back(known_.at({input}));
        known_[choices] = join(SPK_OpLogicalOr, each);
    }
    return known_[choices];
}

uint32_t Conditions::declare(uint32_t opcode, const Words &literals, const Words &ids)
{
    Instruction constant = make_instruction(opcode, {bool_type_, module_.new_id()});
    constant.words.insert(constant.words.end(), literals.begin(), literals.end());
    for (uint32_t id : ids)
        constant.append_id(id);
    declarations.push_back(std::move(constant));
    return declarations.back().words[2];
}

// Zero stands for no condition, among the operands and as the result.
uint32_t Conditions::join(uint32_t operation, const Words &operands)
{
    uint32_t result = 0;
    for (uint32_t id : operands)
        if (id)
            result = result ? declare(SPK_OpSpecConstantOp, {operation}, {result, id}) : id;
    return result;
}

uint32_t Conditions::join_tests(uint32_t operation, uint32_t test,
                                const std::vector<Words> &operands)
{
    Words tests;
    for (const Words &literals : operands)
        tests.push_back(declare(test, literals));
    return join(operation, tests);
}

uint32_t Conditions::meets(const Demands &demands)
{
    Words families, parts;
    if (!demands.capabilities.empty())
        parts.push_back(declare(SPK_OpSpecConstantCapabilitiesINTEL, demands.capabilities));
    for (const auto &[family, comparisons] : demands.families)
        families.push_back(
            join_tests(SPK_OpLogicalAnd, SPK_OpSpecConstantArchitectureINTEL, comparisons));
    parts.push_back(join(SPK_OpLogicalOr, families));
    parts.push_back(join_tests(SPK_OpLogicalOr, SPK_OpSpecConstantTargetINTEL, demands.targets));
    return join(SPK_OpLogicalAnd, parts);
}

} // namespace spvkit
