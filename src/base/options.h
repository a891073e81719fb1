/* Options and their typed values. A table of these is all the grammar that the command line,
 * recipe files, manifests and the library's flags have; help and completions are made from it. */
#ifndef SPVKIT_BASE_OPTIONS_H
#define SPVKIT_BASE_OPTIONS_H

#include "base/vec.h"

enum {
    MOST_FIELDS = 5
};

typedef enum FieldKind {
    FIELD_TEXT = 1, /* not empty */
    FIELD_ANY_TEXT,
    FIELD_CHOICE,  /* one of its choices, and nothing else */
    FIELD_DECIMAL, /* from `least` to `most` */
    FIELD_INTEGER, /* the same, in any base that C writes */
    FIELD_KEY,     /* such an integer, or a name, which does not start like a number */
    FIELD_REAL
} FieldKind;

typedef struct Keyword {
    const char *word; /* NULL ends a list */
    uint64_t number;
} Keyword;

/* A value has one or more fields, as "SET:BINDING" has two. */
typedef struct Field {
    FieldKind kind;
    char sign;        /* parts it from the field before; a space makes it a word of its own */
    bool is_optional; /* the value may end before it */
    uint64_t least, most;
    const Keyword *choices; /* words that stand for numbers */
    const char *letters;    /* one of these comes before the number, as in t3 */
} Field;

/* What was given for a field. */
typedef struct Part {
    const char *text; /* NULL if it was left out */
    uint64_t number;
    double real;
    bool is_name;
} Part;

/* All zero if none was given. */
typedef struct Value {
    const char *text;
    Part parts[MOST_FIELDS];
    VEC(struct Value) items; /* of a list, which has no parts itself */
} Value;

typedef struct ValueType {
    const char *form;   /* for help, such as "FILE" */
    const char *wanted; /* for errors, where the range, the choices or the form say too little */
    Field fields[MOST_FIELDS];
    bool (*check)(const Value *value); /* for what the fields cannot say; may be NULL */
    bool is_optional;                  /* so it can only follow '=' */
    bool splits_at_last_sign;
    const char *separators; /* if there are any, it is a list of such values */
    const char *empty_list; /* the word for that; "" also allows separators in excess */
} ValueType;

#define TEXT_FIELD .fields = {{.kind = FIELD_TEXT}}
#define TWO_TEXT_FIELDS(between) .fields = {{.kind = FIELD_TEXT}, {FIELD_TEXT, .sign = (between)}}
#define TEXT_VALUE(name) (&(const ValueType){name, TEXT_FIELD})
#define NUMBER_VALUE(name, from, to)                                                               \
    (&(const ValueType){name, .fields = {{FIELD_DECIMAL, .least = (from), .most = (to)}}})
#define CHOICES(...) ((const Keyword[]){__VA_ARGS__, {0}})
#define CHOICE_FIELD(...) .fields = {{FIELD_CHOICE, .choices = CHOICES(__VA_ARGS__)}}

typedef struct Option {
    const char *name;      /* with its dashes; NULL ends a table */
    const ValueType *type; /* NULL if it takes no value */
    const char *help;
    uint32_t code; /* for the table's user: most often a bit of the library's flags */
} Option;

/* Returns whether `text` is of the type. The value is made in the arena, its texts too. */
bool value_parse(Arena *arena, const ValueType *type, const char *text, Value *value);

/* `text` is NULL if the option came without a value. Returns NULL, or what is wrong. */
const char *option_parse(Arena *arena, const Option *option, const char *text, Value *value);

/* The value that follows '=' in `word`, or NULL. */
static inline const char *option_joined_value(const char *word)
{
    const char *sign = strchr(word, '=');
    return sign ? sign + 1 : NULL;
}

#endif
