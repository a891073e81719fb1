// Gives a zero initializer to each variable that lacks one. Shaders that read a variable before
// writing it work on drivers that happen to clear registers, and flicker on the rest.
#include <spvkit/plugin.h>
#include <spvkit/spirv.h>

#include <exception>
#include <unordered_map>

namespace
{

class Zeroer
{
  public:
    explicit Zeroer(spk_pass *pass) : pass(pass)
    {
    }

    void initialize_all(spk_id container, uint32_t storage_class)
    {
        SPK_FOREACH(pass, container, id)
            if (pass->opcode(pass, id) == SPK_OpVariable && pass->operand_count(pass, id) == 1 &&
                pass->operand(pass, id, 0) == storage_class)
                initialize(id);
    }

  private:
    // Images, samplers and pointers have no zero. SPIR-V nests types at most 255 deep.
    bool has_zero(spk_id type)
    {
        if (auto found = known.find(type); found != known.end())
            return found->second;
        uint32_t opcode = pass->opcode(pass, type);
        bool result = opcode == SPK_OpTypeStruct || pass->scalar_type(pass, type);
        if (opcode == SPK_OpTypeArray)
            result = has_zero(pass->element_type(pass, type, 0));
        for (uint32_t i = 0; opcode == SPK_OpTypeStruct && i < pass->element_count(pass, type); i++)
            result = result && has_zero(pass->element_type(pass, type, i));
        return known[type] = result;
    }

    void initialize(spk_id variable)
    {
        spk_id type = pass->pointee_type(pass, pass->type(pass, variable));
        if (!has_zero(type) || pass->decoration(pass, variable, SPK_NO_MEMBER,
                                                SPK_DecorationLinkageAttributes, nullptr))
            return;
        spk_id zero = pass->declare(pass, SPK_OpConstantNull, type, nullptr, 0);
        pass->append_operands(pass, variable, SPK_WORDS(zero));
    }

    spk_pass *pass;
    std::unordered_map<spk_id, bool> known;
};

// No exception may leave a pass.
void run(spk_pass *pass) noexcept
{
    try {
        Zeroer zeroer(pass);
        SPK_FOREACH(pass, SPK_FUNCTIONS, function)
            zeroer.initialize_all(pass->first(pass, function), SPK_StorageClassFunction);
        if (pass->option(pass, "private"))
            zeroer.initialize_all(SPK_GLOBALS, SPK_StorageClassPrivate);
    } catch (const std::exception &error) {
        pass->report(pass, SPK_REPORT_ERROR, 0, "%s", error.what());
    }
}

} // namespace

SPK_PLUGIN_ENTRY(zero_locals_plugin)
{
    static const spk_option options[] = {
        {"private", nullptr, "Also global variables of the Private class"},
        {},
    };
    // It must run before the optimizer takes an unwritten variable for undefined.
    static const spk_pass_info pass = {
        sizeof pass, "zero-locals", "Initialize local variables to zero", run, options,
        "start",     nullptr};
    static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "zero-locals",
                                      "1.0",         &pass,          1};
    (void)host;
    return &plugin;
}
