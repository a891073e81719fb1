// A choice needs all of its own input, the base's entry points and exports for which that has no
// stand-in, and what those reach. What not every choice needs is put under a condition.
#include "link/variants.hpp"

#include <utility>

namespace spvkit
{

bool Variants::read_options(const spvtools::LinkerOptions &options, size_t input_count)
{
    demands_.resize(input_count);
    demands_capabilities_ = options.GetHasFnVarCapabilities();
    return read_demands(job_, options, demands_);
}

bool Variants::read_inputs()
{
    for (Section section : {capabilities, extensions}) {
        for (const Instruction &one : module_.sections[section]) {
            declarers_[one.words].insert(one.input);
            if (section == capabilities &&
                (one.words.back() == SPK_CapabilitySpecConditionalINTEL ||
                 one.words.back() == SPK_CapabilityFunctionVariantsINTEL))
                return job_.fail(module_.input_names[one.input] + " has variants already");
        }
    }
    for (const Instruction &entry : module_.sections[entry_points]) {
        if (entry.name != "EntryPoint")
            return job_.fail(module_.input_names[entry.input] + " has variants already");
        titles_[entry.words[2]].insert("the entry point '" + entry.text_at(3) + "' of model " +
                                       std::to_string(entry.words[1]));
        public_ids_.insert(entry.words[2]);
    }
    for (const Instruction &annotation : module_.sections[annotations]) {
        if (!is_decoration(annotation, SPK_DecorationLinkageAttributes))
            continue;
        titles_[annotation.words[1]].insert("the symbol '" + annotation.text_at(3) + "'");
        if (annotation.words.back() != SPK_LinkageTypeImport)
            public_ids_.insert(annotation.words[1]);
    }
    for (const Instruction &name : module_.sections[names])
        if (name.name == "Name" && !titles_.count(name.words[1]) && !name.text_at(2).empty())
            titles_[name.words[1]] = {"the function '" + name.text_at(2) + "'"};
    return match_functions();
}

bool Variants::refuse(uint32_t function, const std::string &why)
{
    return job_.fail(module_.input_name(function) + ": " + *titles_[function].begin() + " " + why);
}

bool Variants::match_functions()
{
    std::map<std::string, uint32_t> of_base;
    for (const Function &function : module_.functions) {
        uint32_t input = module_.input_of[function.id];
        const std::set<std::string> &own = titles_[function.id];
        for (const std::string &title : own) {
            if (!input)
                of_base.emplace(title, function.id);
            auto base = of_base.find(title);
            if (!input || !function.has_body || base == of_base.end())
                continue;
            for (const std::string &other : titles_[base->second])
                if (!own.count(other))
                    return refuse(function.id, "is a variant, so it must also be " + other);
            stand_ins_.try_emplace({base->second, input}, function.id);
        }
    }
    return true;
}

uint32_t Variants::stand_in(uint32_t function, uint32_t choice) const
{
    auto found = stand_ins_.find({function, choice});
    return found == stand_ins_.end() ? function : found->second;
}

bool Variants::complete_demands()
{
    for (const Instruction &capability : module_.sections[capabilities])
        if (demands_capabilities_)
            for (uint32_t input : declarers_[capability.words])
                demands_[input].capabilities.push_back(capability.words[1]);
    for (size_t input = 1; input < demands_.size(); input++)
        if (const Demands &own = demands_[input];
            own.targets.empty() && own.families.empty() && own.capabilities.empty())
            return job_.fail(module_.input_names[input] + " has no row in the tables of variants");
    return true;
}

void Variants::find_references()
{
    auto note = [&](uint32_t owner, const Instruction &instruction) {
        for (uint16_t place : instruction.id_places) {
            bool is_callee = instruction.name == "FunctionCall" && place == 3;
            (is_callee ? calls_ : references_)[owner].push_back(instruction.words[place]);
        }
    };
    for (Section section : {imports, globals, after_functions})
        for (const Instruction &global : module_.sections[section])
            note(global.result, global);
    for (Section section : {modes, annotations})
        for (const Instruction &about : module_.sections[section])
            note(about.words[1], about);
    for (const Function &function : module_.functions) {
        function_types_[function.id] = function.type;
        for (const Instruction &instruction : function.code)
            note(function.id, instruction);
    }
}

void Variants::require(uint32_t root, uint32_t choice)
{
    for (Words work = {root}; !work.empty();) {
        uint32_t id = work.back();
        work.pop_back();
        auto found = references_.find(id);
        if (found == references_.end() || !needs_[id].insert(choice).second)
            continue;
        work.insert(work.end(), found->second.begin(), found->second.end());
        for (uint32_t callee : calls_[id])
            work.push_back(stand_in(callee, choice));
    }
}

bool Variants::find_needs()
{
    find_references();
    for (uint32_t id = 1; id < module_.input_of.size(); id++)
        require(id, module_.input_of[id]);
    for (uint32_t choice = 0; choice < demands_.size(); choice++) {
        for (uint32_t id : public_ids_)
            if (!module_.input_of[id])
                require(stand_in(id, choice), choice);
        // No condition can be put on these, so none can on their types.
        for (const Instruction &global : module_.sections[globals])
            if (global.name == "TypeForwardPointer")
                require(global.words[1], choice);
    }
    for (const auto &[replaced, variant] : stand_ins_)
        if (needs_[replaced.first].count(replaced.second))
            return refuse(variant, "is a variant of a function that is used other than by calls");
    return true;
}

// A call becomes one for each function that it may mean, and a copy of the result that exists.
bool Variants::expand_calls(Function &caller, Conditions &conditions)
{
    Instructions code;
    for (Instruction &call : caller.code) {
        std::map<uint32_t, Choices> callees;
        if (call.name == "FunctionCall")
            for (uint32_t choice : needs_[caller.id])
                callees[stand_in(call.words[3], choice)].insert(choice);
        for (const auto &[callee, choices] : callees)
            if (function_types_[callee] != function_types_[call.words[3]])
                return refuse(callee, "has another type than the function that it is a variant of");
        if (callees.size() == 1)
            call.words[3] = callees.begin()->first;
        if (callees.size() <= 1) {
            code.push_back(std::move(call));
            continue;
        }

        const Instructions &all = module_.sections[globals];
        bool is_void = std::any_of(all.begin(), all.end(), [&](const Instruction &type) {
            return type.result == call.words[1] && type.name == "TypeVoid";
        });
        Instruction copy =
            make_instruction(SPK_OpConditionalCopyObjectINTEL, {call.words[1], call.result});
        uint32_t spare_id = is_void ? call.result : 0;
        for (const auto &[callee, choices] : callees) {
            Instruction &one = code.emplace_back(call);
            one.result = one.words[2] = spare_id ? std::exchange(spare_id, 0) : module_.new_id();
            one.words[3] = callee;
            decorate(one.result, conditions.of(choices));
            copy.append_id(conditions.of(choices));
            copy.append_id(one.result);
        }
        if (!is_void)
            code.push_back(std::move(copy));
    }
    caller.code = std::move(code);
    return true;
}

// A capability or an extension. Those who use the base's code need all that the base declares,
// except for a kind of number that they do not have.
Choices Variants::who_needs(const Instruction &declaration)
{
    static const std::map<uint32_t, std::pair<std::string_view, uint32_t>> numbers = {
        {SPK_CapabilityInt8, {"TypeInt", 8}},       {SPK_CapabilityInt16, {"TypeInt", 16}},
        {SPK_CapabilityInt64, {"TypeInt", 64}},     {SPK_CapabilityFloat16, {"TypeFloat", 16}},
        {SPK_CapabilityFloat64, {"TypeFloat", 64}},
    };
    const Choices &declarers = declarers_[declaration.words];
    Choices choices = declarers;
    auto number = numbers.find(declaration.words[1]);
    if (declaration.name != "Capability" || number == numbers.end()) {
        if (declarers.count(0))
            choices.insert(users_[0].begin(), users_[0].end());
        return choices;
    }
    for (const Instruction &type : module_.sections[globals])
        if (std::pair(type.name, type.word(2)) == number->second)
            for (uint32_t choice : needs_[type.result])
                for (uint32_t input : declarers)
                    if (users_[input].count(choice))
                        choices.insert(choice);
    return choices;
}

void Variants::decorate(uint32_t id, uint32_t condition)
{
    Instruction decoration = make_instruction(SPK_OpDecorate, {id});
    decoration.words.push_back(SPK_DecorationConditionalINTEL);
    decoration.append_id(condition);
    module_.sections[annotations].push_back(std::move(decoration));
}

void Variants::make_conditional(Conditions &conditions)
{
    users_.resize(demands_.size());
    auto guard = [&](uint32_t id, bool is_input_own) {
        const Choices &choices = needs_[id];
        if (choices.size() < demands_.size())
            decorate(id, conditions.of(choices));
        if (is_input_own)
            users_[module_.input_of[id]].insert(choices.begin(), choices.end());
    };
    for (Section section : {imports, globals, after_functions})
        for (const Instruction &global : module_.sections[section])
            if (global.result)
                guard(global.result, is_variable(global));
    for (const Function &function : module_.functions)
        guard(function.id, true);

    const std::pair<Section, uint32_t> forms[] = {
        {capabilities, SPK_OpConditionalCapabilityINTEL},
        {extensions, SPK_OpConditionalExtensionINTEL},
        {entry_points, SPK_OpConditionalEntryPointINTEL},
    };
    for (const auto &[section, opcode] : forms) {
        for (Instruction &plain : module_.sections[section]) {
            Choices choices = section == entry_points ? needs_[plain.words[2]] : who_needs(plain);
            if (choices.size() == demands_.size())
                continue;
            Instruction guarded = make_instruction(opcode, {conditions.of(choices)});
            guarded.words.insert(guarded.words.end(), plain.words.begin() + 1, plain.words.end());
            for (uint16_t place : plain.id_places)
                guarded.id_places.push_back(place + 1);
            plain = std::move(guarded);
        }
    }
}

void Variants::declare_extension()
{
    Instructions &declared = module_.sections[capabilities];
    for (uint32_t which :
         {SPK_CapabilitySpecConditionalINTEL, SPK_CapabilityFunctionVariantsINTEL}) {
        declared.insert(declared.begin(), make_instruction(SPK_OpCapability, {}));
        declared[0].words.push_back(which);
    }
    Instructions &used = module_.sections[extensions];
    used.insert(used.begin(), make_instruction(SPK_OpExtension, {}));
    used[0].append_text("SPV_INTEL_function_variants");
    note_process(module_, "SPV_INTEL_function_variants registry version 0");
}

bool Variants::combine()
{
    if (!complete_demands() || !find_needs())
        return false;
    Conditions conditions(module_, demands_);
    for (Function &function : module_.functions)
        if (!expand_calls(function, conditions))
            return false;

    // What an entry point lists has to be there whenever that is.
    complete_interfaces(module_);
    for (const Instruction &entry : module_.sections[entry_points])
        for (uint32_t choice : Choices(needs_[entry.words[2]]))
            for (uint16_t place : entry.id_places)
                require(entry.words[place], choice);
    for (uint32_t choice = 0; choice < demands_.size(); choice++)
        require(conditions.bool_type(), choice);

    make_conditional(conditions);
    declare_extension();
    Instructions &all = module_.sections[globals];
    all.insert(all.end(), conditions.declarations.begin(), conditions.declarations.end());
    return true;
}

} // namespace spvkit
