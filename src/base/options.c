#include "base/options.h"

#include <inttypes.h>

#include "base/numerals.h"

static bool parse_part(const Field *field, const char *text, Part *part)
{
    part->text = text;
    for (const Keyword *choice = field->choices; choice && choice->word; choice++) {
        if (strcmp(choice->word, text) == 0) {
            part->number = choice->number;
            return true;
        }
    }
    if (!*text)
        return field->kind == FIELD_ANY_TEXT;
    if (field->letters && !strchr(field->letters, *text++))
        return false;
    part->is_name = field->kind == FIELD_KEY && !strchr("0123456789+-.", *text);

    bool is_number;
    switch (field->kind) {
    case FIELD_CHOICE: return false;
    case FIELD_REAL: return numeral_parse_double(text, strlen(text), &part->real);
    case FIELD_DECIMAL:
        text = numeral_scan_unsigned(text, field->most, &part->number);
        is_number = text && !*text;
        break;
    case FIELD_KEY:
    case FIELD_INTEGER:
        is_number =
            numeral_parse_integer(text, strlen(text), 64, false, &part->number) == NUMERAL_OK;
        break;
    default: return true;
    }
    return part->is_name ||
           (is_number && part->number >= field->least && part->number <= field->most);
}

static bool parse_fields(Arena *arena, const ValueType *type, Value *value)
{
    const char *text = value->text;
    for (uint32_t i = 0; text; i++) {
        const Field *next = i + 1 < MOST_FIELDS ? &type->fields[i + 1] : &(Field){0};
        const char *end = !next->kind                 ? NULL
                          : type->splits_at_last_sign ? strrchr(text, next->sign)
                                                      : strchr(text, next->sign);
        if (end)
            text = arena_string(arena, text, (size_t)(end - text));
        else if (next->kind && !next->is_optional)
            return false;
        if (!parse_part(&type->fields[i], text, &value->parts[i]))
            return false;
        text = end ? end + 1 : NULL;
    }
    return !type->check || type->check(value);
}

bool value_parse(Arena *arena, const ValueType *type, const char *text, Value *value)
{
    *value = (Value){.text = arena_string(arena, text, strlen(text))};
    if (!type->separators)
        return parse_fields(arena, type, value);
    if (type->empty_list && strcmp(text, type->empty_list) == 0)
        return true;
    for (size_t length;; text += length + 1) {
        length = strcspn(text, type->separators);
        if (length || !type->empty_list || *type->empty_list) {
            Value item = {.text = arena_string(arena, text, length)};
            if (!parse_fields(arena, type, &item))
                return false;
            vec_push(arena, &value->items, item);
        }
        if (!text[length])
            return true;
    }
}

static const char *describe_wanted(Arena *arena, const ValueType *type)
{
    const Field *field = type->fields;
    if (type->wanted || field[1].kind)
        return type->wanted ? type->wanted : type->form;
    if (!field->choices)
        return arena_printf(arena, "a number from %" PRIu64 " to %" PRIu64, field->least,
                            field->most);
    Text text = {.arena = arena};
    for (const Keyword *choice = field->choices; choice->word; choice++)
        text_printf(&text, "%s%s", !text.size ? "" : choice[1].word ? ", " : " or ", choice->word);
    return text_string(&text);
}

const char *option_parse(Arena *arena, const Option *option, const char *text, Value *value)
{
    const ValueType *type = option->type;
    *value = (Value){0};
    if (!type)
        return text ? arena_printf(arena, "'%s' takes no value", option->name) : NULL;
    if (text ? value_parse(arena, type, text, value) : type->is_optional)
        return NULL;
    if (!text || !*text)
        return arena_printf(arena, "'%s' needs a value: %s=%s", option->name, option->name,
                            type->form);
    return arena_printf(arena, "'%s' takes %s, not '%s'", option->name,
                        describe_wanted(arena, type), text);
}
