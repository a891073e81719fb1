#include "base/json.h"

#include "base/encoding.h"

/* Deeper levels are not indented further, so that output stays linear in the nesting. */
enum {
    DEEPEST_INDENT = 32
};

static void put_quoted(Text *text, const char *string)
{
    text_put_char(text, '"');
    for (size_t left = strlen(string); left;) {
        uint32_t character;
        size_t length = utf8_decode(string, left, &character);
        if (!length) {
            text_put(text, "\\ufffd");
            length = 1;
        } else if (character == '"' || character == '\\') {
            text_put_char(text, '\\');
            text_put_char(text, *string);
        } else if (character == '\n' || character == '\t') {
            text_put(text, character == '\n' ? "\\n" : "\\t");
        } else if (character < ' ' || (character >= 0x7F && character < 0xA0)) {
            text_printf(text, "\\u%04x", character);
        } else {
            text_append(text, string, length);
        }
        string += length;
        left -= length;
    }
    text_put_char(text, '"');
}

static void new_line(Json *json)
{
    text_put_char(json->text, '\n');
    for (uint32_t i = 0; i < json->depth && i < DEEPEST_INDENT; i++)
        text_put(json->text, "  ");
}

static void begin_value(Json *json, const char *key)
{
    if (json->has_items)
        text_put(json->text, json->one_line_depth ? ", " : ",");
    if (json->depth && !json->one_line_depth)
        new_line(json);
    if (key) {
        put_quoted(json->text, key);
        text_put(json->text, ": ");
    }
    json->has_items = true;
}

static void begin_container(Json *json, const char *key, char bracket)
{
    begin_value(json, key);
    text_put_char(json->text, bracket);
    json->depth++;
    json->has_items = false;
}

static void end_container(Json *json, char bracket)
{
    assert(json->depth);
    json->depth--;
    if (json->has_items && !json->one_line_depth)
        new_line(json);
    if (json->one_line_depth > json->depth)
        json->one_line_depth = 0;
    text_put_char(json->text, bracket);
    json->has_items = json->depth != 0;
    if (!json->depth)
        text_put_char(json->text, '\n');
}

void json_begin_object(Json *json, const char *key)
{
    begin_container(json, key, '{');
}

void json_end_object(Json *json)
{
    end_container(json, '}');
}

void json_begin_array(Json *json, const char *key)
{
    begin_container(json, key, '[');
}

void json_end_array(Json *json)
{
    end_container(json, ']');
}

void json_one_line(Json *json)
{
    if (!json->one_line_depth)
        json->one_line_depth = json->depth;
}

void json_literal(Json *json, const char *key, const char *literal)
{
    begin_value(json, key);
    for (const char *end; (end = strchr(literal, '\n')) != NULL; literal = end + 1) {
        text_append(json->text, literal, (size_t)(end - literal));
        new_line(json);
    }
    text_put(json->text, literal);
}

void json_string(Json *json, const char *key, const char *string)
{
    json_literal(json, key, string ? "" : "null");
    if (string)
        put_quoted(json->text, string);
}

void json_unsigned(Json *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    text_put_unsigned(json->text, value);
}

void json_signed(Json *json, const char *key, int64_t value)
{
    json_literal(json, key, value < 0 ? "-" : "");
    text_put_unsigned(json->text, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void json_bool(Json *json, const char *key, bool value)
{
    json_literal(json, key, value ? "true" : "false");
}
