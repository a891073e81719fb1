/* What the parts of the validator share.
 *
 * The essential checks walk the module once, in file order, and leave a Fact for each result. So a
 * use without a fact is a forward reference, and one subtraction tells whether a value is in scope
 * and dominates its use. The other rules run only on a module that passed, and read the facts. */
#ifndef SPVKIT_VALIDATE_VALIDATOR_H
#define SPVKIT_VALIDATE_VALIDATOR_H

#include "analysis/alike.h"
#include "analysis/cfg.h"
#include "ir/ir.h"
#include "ir/operands.h"
#include "validate/validate.h"

enum {
    /* A numeric or boolean type has one of these components... */
    OF_BOOL = 1 << 0,
    OF_SIGNED = 1 << 1,
    OF_UNSIGNED = 1 << 2,
    OF_FLOAT = 1 << 3,
    OF_INT = OF_SIGNED | OF_UNSIGNED,
    ANY_COMPONENT = OF_BOOL | OF_INT | OF_FLOAT,

    /* ...and every type has one of these forms. */
    FORM_SCALAR = 1 << 4,
    FORM_VECTOR = 1 << 5,
    FORM_MATRIX = 1 << 6,
    FORM_COOPERATIVE = 1 << 7,
    FORM_POINTER = 1 << 8,
    FORM_OTHER = 1 << 9,
    ANY_FORM =
        FORM_SCALAR | FORM_VECTOR | FORM_MATRIX | FORM_COOPERATIVE | FORM_POINTER | FORM_OTHER,

    IS_TYPE = 1 << 10,
    IS_VALUE = 1 << 11,
    IS_CONSTANT = 1 << 12, /* specialization constants included */
    IS_DEFINED = 1 << 13,  /* a result that is neither type nor value, such as a string */
    IS_UNSOUND = 1 << 14,  /* in error, or built on unknown words: its users are not checked */
    IS_WATCHED = 1 << 15   /* the rules want to see each use of it */
};

typedef struct Fact {
    Id type; /* of a value */
    union {
        uint32_t first; /* of the positions at which a value may be used */
        uint32_t depth; /* to which a type nests */
    };
    uint32_t size;   /* how many such positions there are; zero for what is no value */
    uint16_t traits; /* a value has the component and form of its type */
    uint8_t width;   /* of a component, up to 255 */
    uint8_t lanes;   /* up to 255; zero if a specialization constant decides */
} Fact;

typedef struct Validator {
    const Module *m;
    Arena *arena;
    ValidationLevel level;
    Fact *facts;
    TypeMatcher logical_types; /* made on first use */
    struct Rules *rules;       /* NULL during the essential checks */

    /* The instruction being checked, which errors are about. */
    Id id;
    const Inst *inst;
    Id function;

    /* Each function takes a range of positions: one for its unreachable code, and then its blocks
     * in a preorder of their dominator tree. */
    uint32_t position, function_position;

    uint32_t error_count;
    Id last_rejected;
} Validator;

static inline const Inst *validator_enter(Validator *v, Id id)
{
    v->id = id;
    return v->inst = ir_inst(v->m, id);
}

/* Reports an error in the current instruction, unless it has just had one. Returns false. */
COLD bool reject(Validator *v, const char *format, ...) PRINTF_LIKE(2, 3);
COLD bool reject_at(Validator *v, Id id, const char *format, ...) PRINTF_LIKE(3, 4);

/* Yields the condition. The message's arguments are evaluated only if it is false. */
#define require(v, condition, ...) as_checked((condition) || (reject(v, __VA_ARGS__), false))

/* For a rule of the specification that spirv-val does not apply. Compilers ship modules that break
 * it and no pass relies on it, so it is a warning, and only from validation itself. */
#define advise(v, condition, ...)                                                                  \
    as_checked(!is_strict(v) || (condition) ||                                                     \
               (ir_report((v)->m, SPK_WARNING, (v)->id, __VA_ARGS__), false))

/* Lets `require` stand as a statement without a warning about its unused value. */
static inline bool as_checked(bool passed)
{
    return passed;
}

COLD bool reject_over_limit(Validator *v, spk_limit limit);

/* Holds a count to the context's limit on it. */
static inline bool check_limit(Validator *v, spk_limit limit, uint32_t count)
{
    return count <= v->m->context->limits[limit] || reject_over_limit(v, limit);
}

/* A type in words, such as "%7 (vector of 3 float32)". */
const char *describe_type(const Validator *v, Id type);

static inline bool has_trait(const Validator *v, Id id, uint32_t any_of)
{
    return v->facts[id].traits & any_of;
}

static inline Id type_of(const Validator *v, Id value)
{
    return v->facts[value].type;
}

static inline Id arg_type(const Validator *v, uint32_t index)
{
    return type_of(v, v->inst->args[index]);
}

/* The scalar type in a vector or any kind of matrix; any other type is returned as it is. */
static inline Id component_of(const Validator *v, Id type)
{
    while (has_trait(v, type, FORM_VECTOR | FORM_MATRIX | FORM_COOPERATIVE))
        type = ir_inst(v->m, type)->args[0];
    return type;
}

static inline bool has_flag(const Validator *v, uint32_t any_of)
{
    return v->m->context->flags & any_of;
}

/* Only validation itself asks for what a device feature can waive, and for what concerns neither a
 * pass nor a driver. */
static inline bool is_strict(const Validator *v)
{
    return v->level == VALIDATE_STRICTLY;
}

static inline bool is_frozen(const Validator *v, Id function)
{
    return v->m->first_unknown && bitset_has(&v->m->frozen, function);
}

/* A value of that type, usable at `size` positions from `first`. */
static inline Fact value_fact(const Fact *facts, Id type, uint32_t first, uint32_t size)
{
    uint16_t traits = (uint16_t)(facts[type].traits ^ (IS_TYPE | IS_VALUE));
    return (Fact){type, {first}, size, traits, facts[type].width, facts[type].lanes};
}

static inline void define_value(Validator *v, uint32_t first, uint32_t size)
{
    v->facts[v->id] = value_fact(v->facts, v->inst->type, first, size);
}

/* Operands (operands.c). False means that the instruction must not be looked into further. */

bool reject_type_operand(Validator *v, Id type);

static inline bool check_type_operand(Validator *v, Id type)
{
    return has_trait(v, type, IS_TYPE) || reject_type_operand(v, type);
}

bool check_unusual_operand(Validator *v, const Id *ref);

static inline bool check_operands(Validator *v)
{
    ir_foreach_id(v->inst, ref) {
        const Fact *fact = &v->facts[*ref];
        if (v->position - fact->first >= fact->size && !check_unusual_operand(v, ref))
            return false;
    }
    return true;
}

/* Whether two types are the same but for the identity and decorations of their aggregates. */
bool types_match_logically(Validator *v, Id a, Id b);

/* The essential checks */

void check_globals(Validator *v);
void check_global(Validator *v, Id id);
void check_preamble(Validator *v);
void check_functions(Validator *v);
void check_structure(Validator *v, const Cfg *cfg);

/* The types of an instruction whose operands passed check_operands. */
void check_operation(Validator *v);
void check_glsl_operation(Validator *v);
void check_parts(Validator *v);
void check_replicated_part(Validator *v);

/* All the other rules, which are in rules/ */

void check_rules(Validator *v);

#endif
