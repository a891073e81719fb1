/* Writing indented JSON. Any string, even one that is not UTF-8, comes out as valid JSON text.
 *
 *     Json json = {.text = &text};
 *     json_begin_object(&json, NULL);
 *     json_unsigned(&json, "version", 1);
 *     json_end_object(&json);
 *
 * `key` names a value in an object, and is NULL in an array and at the top. */
#ifndef SPVKIT_BASE_JSON_H
#define SPVKIT_BASE_JSON_H

#include "base/text.h"

typedef struct Json {
    Text *text;
    uint32_t depth;
    uint32_t one_line_depth; /* where the container that stays on one line began; 0 if none */
    bool has_items;          /* in the innermost open container */
} Json;

void json_begin_object(Json *json, const char *key);
void json_end_object(Json *json);
void json_begin_array(Json *json, const char *key);
void json_end_array(Json *json);

/* Keeps the container just begun, and all in it, on one line. */
void json_one_line(Json *json);

/* A NULL string is written as null. */
void json_string(Json *json, const char *key, const char *string);
void json_unsigned(Json *json, const char *key, uint64_t value);
void json_signed(Json *json, const char *key, int64_t value);
void json_bool(Json *json, const char *key, bool value);

/* `literal` is already JSON, such as a formatted number or a whole report. It is indented. */
void json_literal(Json *json, const char *key, const char *literal);

static inline void json_begin_line_object(Json *json, const char *key)
{
    json_begin_object(json, key);
    json_one_line(json);
}

static inline void json_begin_line_array(Json *json, const char *key)
{
    json_begin_array(json, key);
    json_one_line(json);
}

/* The number, or else null. */
static inline void json_optional(Json *json, const char *key, bool is_known, uint64_t value)
{
    if (is_known)
        json_unsigned(json, key, value);
    else
        json_string(json, key, NULL);
}

#endif
