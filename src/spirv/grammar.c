#include "spirv/grammar.h"

const GrammarEnumerant *grammar_enumerant(OperandKind kind, uint32_t value)
{
    const GrammarRange *range = &grammar_kinds[kind].enumerants;
    const GrammarEnumerant *entries = &grammar_enumerants[range->first];
    /* Values are sorted and distinct, so an entry's index is at most its value. */
    uint32_t low = 0, high = value < range->count ? value + 1 : range->count;
    /* Most often no value is left out between it and that entry. */
    uint32_t distance = high ? entries[high - 1].value - value : 0;
    if (distance < high && entries[high - 1 - distance].value == value)
        return &entries[high - 1 - distance];
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (entries[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low < range->count && entries[low].value == value ? &entries[low] : NULL;
}

const char *grammar_enumerant_name(OperandKind kind, uint32_t value)
{
    const GrammarEnumerant *enumerant = grammar_enumerant(kind, value);
    return enumerant ? grammar_name(enumerant->name) : "unknown";
}

const GrammarInstruction *grammar_ext_instruction(ExtSet set, uint32_t number)
{
    const GrammarRange *range = &grammar_ext_sets[set].instructions;
    const GrammarInstruction *entries = &grammar_instructions[range->first];
    /* As above; the numbers have few gaps, so the search ends at once. */
    for (uint32_t i = number < range->count ? number + 1 : range->count; i-- > 0;)
        if (entries[i].opcode <= number)
            return entries[i].opcode == number ? &entries[i] : NULL;
    return NULL;
}

const GrammarSpelling *grammar_find(const GrammarRange *range, const char *name, size_t length)
{
    const GrammarSpelling *spellings = &grammar_spellings[range->first_spelling];
    uint32_t low = 0, high = range->spelling_count;
    size_t same_below = 0, same_above = 0; /* all names between share the shorter prefix */
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const char *candidate = grammar_name(spellings[middle].name);
        size_t same = MIN(same_below, same_above);
        while (same < length && candidate[same] && candidate[same] == name[same])
            same++;
        if (same == length && !candidate[same])
            return &spellings[middle];
        if (same < length && (unsigned char)candidate[same] <= (unsigned char)name[same]) {
            low = middle + 1;
            same_below = same;
        } else {
            high = middle;
            same_above = same;
        }
    }
    return NULL;
}

ExtSet grammar_ext_set(const char *import_name)
{
    for (ExtSet set = EXT_SET_UNKNOWN + 1; set < EXT_SET_NON_SEMANTIC; set++) {
        const char *name = grammar_name(grammar_ext_sets[set].name);
        bool versioned = name[strlen(name) - 1] == '.';
        if (versioned ? starts_with(import_name, name) : strcmp(import_name, name) == 0)
            return set;
    }
    return starts_with(import_name, "NonSemantic.") ? EXT_SET_NON_SEMANTIC : EXT_SET_UNKNOWN;
}
