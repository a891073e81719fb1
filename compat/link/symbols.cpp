// Matching imports with exports, by their exact names, as the specification has it.
#include <map>
#include <unordered_set>

#include "link/module.hpp"

namespace spvkit
{
namespace
{

struct Symbol {
    std::string name;
    uint32_t id, linkage;
};

class Resolver
{
  public:
    Resolver(Job &job, Module &module, LinkRules rules)
        : job_(job), module_(module), rules_(rules), decorations_(find_decorations(module))
    {
        for (const Instruction &global : module.sections[globals]) {
            if (global.result)
                globals_[global.result] = &global;
            if (is_variable(global))
                types_[global.result] = global.words[1];
        }
        for (const Function &function : module.functions)
            types_[function.id] = function.type;
    }

    bool resolve()
    {
        std::vector<Symbol> symbols = find_symbols();
        for (bool exports : {true, false})
            for (const Symbol &symbol : symbols)
                if (symbol.linkage != SPK_LinkageTypeImport &&
                    (symbol.linkage == SPK_LinkageTypeExport) == exports)
                    define(symbol);
        for (const Symbol &symbol : symbols)
            if (symbol.linkage == SPK_LinkageTypeImport)
                find_export(symbol);
        if (job_.first_error())
            return false;
        if (rules_.casts_pointers)
            for (Function &function : module_.functions)
                cast_arguments(function);
        replace_ids(module_, bound_);
        remove_linkage();
        return true;
    }

  private:
    // A kernel imports its built-ins, from no module.
    bool is_built_in(uint32_t id) const
    {
        const std::vector<Decoration> &all = decorations_.at(id);
        return std::any_of(all.begin(), all.end(), [](const Decoration &one) {
            return is_decoration(*one.instruction, SPK_DecorationBuiltIn);
        });
    }

    std::vector<Symbol> find_symbols()
    {
        std::vector<Symbol> symbols;
        for (const Instruction &annotation : module_.sections[annotations]) {
            uint32_t id = annotation.words[1];
            if (!is_decoration(annotation, SPK_DecorationLinkageAttributes) || is_built_in(id))
                continue;
            Symbol symbol = {annotation.text_at(3), id, annotation.words.back()};
            if (types_.count(id))
                symbols.push_back(std::move(symbol));
            else
                refuse(symbol, "is no function or global variable");
        }
        return symbols;
    }

    void refuse(const Symbol &symbol, const std::string &why)
    {
        job_.fail(module_.input_name(symbol.id) + ": the symbol '" + symbol.name + "' " + why);
    }

    void define(const Symbol &symbol)
    {
        if (rules_.has_variants && module_.input_of[symbol.id] && !globals_.count(symbol.id))
            return;
        const Symbol &first = definitions_.try_emplace(symbol.name, symbol).first->second;
        if (first.id == symbol.id)
            return;
        if (first.linkage == SPK_LinkageTypeExport &&
            (symbol.linkage == SPK_LinkageTypeExport ||
             symbol.linkage == SPK_LinkageTypeLinkOnceODR))
            refuse(symbol, "is exported by " + module_.input_name(first.id) + " too");
        else if (globals_.count(symbol.id) && types_[symbol.id] == types_[first.id])
            bind(symbol, first);
        else // debug information may speak of a function's insides, so each copy stays
            copies_.insert(symbol.id);
    }

    void find_export(const Symbol &symbol)
    {
        auto found = definitions_.find(symbol.name);
        if (found == definitions_.end()) {
            if (!rules_.keeps_imports)
                refuse(symbol, "is imported, and no module exports it");
            return;
        }
        const Symbol &definition = found->second;
        auto key = [&](uint32_t id) {
            return key_of_decorations(decorations_, id, [](uint32_t same) { return same; });
        };
        const std::string &other = module_.input_name(definition.id);
        if (globals_.count(symbol.id) != globals_.count(definition.id) ||
            !fits(types_[symbol.id], types_[definition.id]))
            refuse(symbol, "is imported with another type than " + other + " exports it with");
        else if (key(symbol.id) != key(definition.id))
            refuse(symbol, "is imported with other decorations than " + other + " exports it with");
        else
            bind(symbol, definition);
    }

    // An id with two linkages may come to be bound to itself, or to what is bound in turn.
    void bind(const Symbol &symbol, const Symbol &definition)
    {
        if (symbol.id == definition.id || bound_.count(definition.id) || targets_.count(symbol.id))
            return refuse(symbol, "has more than one linkage");
        bound_[symbol.id] = definition.id;
        targets_.insert(definition.id);
    }

    const Instruction *find(uint32_t id, std::string_view name) const
    {
        auto found = globals_.find(id);
        return found != globals_.end() && found->second->name == name ? found->second : nullptr;
    }

    bool fits(uint32_t imported, uint32_t exported) const
    {
        const Instruction *a = find(imported, "TypeFunction"), *b = find(exported, "TypeFunction");
        if (!rules_.casts_pointers || !a || !b || a->words[2] != b->words[2])
            return imported == exported;
        return std::equal(a->words.begin() + 3, a->words.end(), b->words.begin() + 3,
                          b->words.end(), [&](uint32_t x, uint32_t y) {
                              return x == y || (find(x, "TypePointer") && find(y, "TypePointer"));
                          });
    }

    void cast_arguments(Function &function)
    {
        Instructions code;
        for (Instruction &call : function.code) {
            auto callee = bound_.find(call.name == "FunctionCall" ? call.words[3] : 0);
            const Instruction *given = nullptr, *wanted = nullptr;
            if (callee != bound_.end()) {
                given = find(types_[callee->first], "TypeFunction");
                wanted = find(types_[callee->second], "TypeFunction");
            }
            for (size_t at = 4; given && wanted && at < call.words.size(); at++) {
                uint32_t type = wanted->word(at - 1);
                if (type == given->word(at - 1))
                    continue;
                uint32_t cast = module_.new_id();
                code.push_back(make_instruction(SPK_OpBitcast, {type, cast, call.words[at]}));
                call.words[at] = code.back().result = cast;
            }
            code.push_back(std::move(call));
        }
        function.code = std::move(code);
    }

    void remove_linkage()
    {
        bool is_final = !rules_.keeps_exports && !rules_.keeps_imports;
        erase_if(module_.sections[annotations], [&](const Instruction &annotation) {
            if (!is_decoration(annotation, SPK_DecorationLinkageAttributes))
                return false;
            return annotation.words.back() == SPK_LinkageTypeImport
                       ? is_final
                       : !rules_.keeps_exports || copies_.count(annotation.words[1]);
        });
        erase_if(module_.sections[capabilities], [&](const Instruction &capability) {
            return is_final && capability.name == "Capability" &&
                   capability.words[1] == SPK_CapabilityLinkage;
        });
        erase_if(module_.sections[extensions], [&](const Instruction &extension) {
            return is_final && extension.name == "Extension" &&
                   extension.text_at(1) == "SPV_KHR_linkonce_odr";
        });
    }

    Job &job_;
    Module &module_;
    LinkRules rules_;

    // These point into the module, and so are of no use once ids are replaced.
    Decorations decorations_;
    std::unordered_map<uint32_t, const Instruction *> globals_;

    IdMap types_; // of variables and functions
    std::map<std::string, Symbol> definitions_;
    IdMap bound_;
    std::unordered_set<uint32_t> targets_, copies_;
};

} // namespace

bool resolve_symbols(Job &job, Module &module, LinkRules rules)
{
    return Resolver(job, module, rules).resolve();
}

} // namespace spvkit
