/* An LLVM 3.7 module, as far as DXIL uses one.
 *
 * The reader guarantees the shape of what it returns: no operand is NULL, an instruction has the
 * operands that its kind lists below, each block ends in its only terminator, and types nest to a
 * bounded depth. It does not check that operands have fitting types, or dominate their uses. */
#ifndef SPVKIT_JOBS_DXIL_LLVM_LLVM_H
#define SPVKIT_JOBS_DXIL_LLVM_LLVM_H

#include "base/vec.h"
#include "jobs/dxil/container.h"

typedef enum LlvmTypeKind {
    LLVM_VOID,
    LLVM_INTEGER,
    LLVM_FLOAT,
    LLVM_POINTER,
    LLVM_VECTOR,
    LLVM_ARRAY,
    LLVM_STRUCT,
    LLVM_SIGNATURE,
    LLVM_METADATA,
    LLVM_OTHER_TYPE /* labels, opaque structs and other machines' types */
} LlvmTypeKind;

enum {
    LLVM_SPACE_GROUPSHARED = 3
};

typedef struct LlvmType LlvmType;
struct LlvmType {
    LlvmTypeKind kind;
    uint32_t id;    /* dense, for side tables */
    uint32_t depth; /* of nesting */
    uint32_t width; /* of a number, in bits */
    uint32_t count; /* of elements, members or parameters */
    uint32_t address_space;
    const LlvmType *element; /* also the pointee, and a signature's result */
    const LlvmType **members;
    const char *name; /* of a struct; never NULL */
};

typedef enum LlvmKind {
    LLVM_UNDEF,
    LLVM_ZERO,      /* of a type that is no number */
    LLVM_NUMBER,    /* bits */
    LLVM_AGGREGATE, /* members... */
    LLVM_DATA,      /* an array or vector whose numbers are in `literals` */
    LLVM_GLOBAL,    /* [initializer] */
    LLVM_FUNCTION,
    LLVM_PARAMETER,

    /* Instructions. Those outside any block are constant expressions. */
    LLVM_BINARY,          /* left, right; `bits` is an LlvmBinary */
    LLVM_CAST,            /* value; `bits` is an LlvmCast */
    LLVM_COMPARE,         /* left, right; `bits` is an LlvmPredicate */
    LLVM_SELECT,          /* if true, if false, condition */
    LLVM_GEP,             /* pointer, indices... */
    LLVM_EXTRACT_ELEMENT, /* vector, index */
    LLVM_INSERT_ELEMENT,  /* vector, element, index */
    LLVM_SHUFFLE,         /* vector, vector, mask */
    LLVM_EXTRACT_VALUE,   /* aggregate; the path, which fits its type, is in `literals` */
    LLVM_INSERT_VALUE,    /* aggregate, member; likewise */
    LLVM_PHI,             /* values...; their blocks are in `literals` */
    LLVM_ALLOCA,
    LLVM_LOAD,             /* pointer */
    LLVM_STORE,            /* pointer, value */
    LLVM_ATOMIC,           /* pointer, value; `bits` is an LlvmAtomic */
    LLVM_COMPARE_EXCHANGE, /* pointer, expected, new */
    LLVM_FENCE,
    LLVM_CALL, /* arguments...; see `function` */

    /* Terminators. Their successors are in `literals`. */
    LLVM_RETURN, /* [value] */
    LLVM_BRANCH, /* [condition] */
    LLVM_SWITCH, /* selector, case values...; the default is the first successor */
    LLVM_UNREACHABLE
} LlvmKind;

/* For floats, SDIV and SREM are the division and the remainder. */
typedef enum LlvmBinary {
    LLVM_ADD,
    LLVM_SUB,
    LLVM_MUL,
    LLVM_UDIV,
    LLVM_SDIV,
    LLVM_UREM,
    LLVM_SREM,
    LLVM_SHL,
    LLVM_LSHR,
    LLVM_ASHR,
    LLVM_AND,
    LLVM_OR,
    LLVM_XOR
} LlvmBinary;

typedef enum LlvmCast {
    LLVM_TRUNC,
    LLVM_ZEXT,
    LLVM_SEXT,
    LLVM_FPTOUI,
    LLVM_FPTOSI,
    LLVM_UITOFP,
    LLVM_SITOFP,
    LLVM_FPTRUNC,
    LLVM_FPEXT,
    LLVM_PTRTOINT,
    LLVM_INTTOPTR,
    LLVM_BITCAST,
    LLVM_ADDRSPACECAST
} LlvmCast;

/* Below LLVM_FLOAT_TRUE, the bits stand for equal, greater, less and unordered. */
typedef enum LlvmPredicate {
    LLVM_FLOAT_FALSE = 0,
    LLVM_FLOAT_ORDERED = 7,
    LLVM_FLOAT_UNORDERED = 8,
    LLVM_FLOAT_TRUE = 15,
    LLVM_EQ = 32,
    LLVM_NE,
    LLVM_UGT,
    LLVM_UGE,
    LLVM_ULT,
    LLVM_ULE,
    LLVM_SGT,
    LLVM_SGE,
    LLVM_SLT,
    LLVM_SLE
} LlvmPredicate;

typedef enum LlvmAtomic {
    LLVM_ATOMIC_EXCHANGE,
    LLVM_ATOMIC_ADD,
    LLVM_ATOMIC_SUB,
    LLVM_ATOMIC_AND,
    LLVM_ATOMIC_NAND,
    LLVM_ATOMIC_OR,
    LLVM_ATOMIC_XOR,
    LLVM_ATOMIC_MAX,
    LLVM_ATOMIC_MIN,
    LLVM_ATOMIC_UMAX,
    LLVM_ATOMIC_UMIN
} LlvmAtomic;

enum {
    LLVM_IS_PRECISE = 1 << 0, /* arithmetic without the fast flag, or a call with dx.precise */
    LLVM_IS_NON_UNIFORM = 1 << 1,
    LLVM_IS_EXTERNAL = 1 << 2, /* of globals and functions */
    LLVM_HINT_BRANCH = 1 << 3,
    LLVM_HINT_FLATTEN = 1 << 4,
    LLVM_HINT_LOOP = 1 << 5,  /* not to be unrolled */
    LLVM_IS_CONSTANT = 1 << 6 /* an aggregate or a constant expression */
};

typedef struct LlvmFunction LlvmFunction;

typedef struct LlvmValue LlvmValue;
struct LlvmValue {
    LlvmKind kind;
    uint32_t id; /* dense, for side tables */
    uint32_t flags;
    uint32_t operand_count, literal_count;
    uint32_t scope, line, column; /* `scope` is a metadata reference, or zero */
    uint64_t bits;
    const LlvmType *type;
    LlvmValue **operands;
    uint64_t *literals;
    const LlvmFunction *function; /* the one that this is, or calls */
    const char *name;             /* or NULL */
    LlvmValue *next;              /* in its block */
};

typedef struct LlvmBlock {
    LlvmValue *first, *terminator;
} LlvmBlock;

typedef struct LlvmAttributes {
    bool no_inline, waves_include_helpers, preserves_denormals, flushes_denormals;
} LlvmAttributes;

struct LlvmFunction {
    LlvmValue *value;
    uint32_t index;
    const LlvmType *signature;
    LlvmAttributes attributes;
    bool is_defined;
    LlvmValue **parameters; /* if it is defined */
    LlvmBlock *blocks;
    uint32_t block_count;
};

typedef struct LlvmMetadata {
    const char *string;       /* either this, */
    const LlvmValue *value;   /* or this, */
    const uint32_t *operands; /* or references: indices plus one, and zero for none */
    uint32_t count;
    uint32_t file; /* of a debug scope; for a file, its name */
} LlvmMetadata;

typedef struct LlvmModule {
    uint32_t type_count, value_count;
    VEC(LlvmValue *) globals;
    VEC(LlvmFunction *) functions;
    VEC(LlvmMetadata) metadata;
    VEC(LlvmMetadata) named_metadata; /* each has both a string and operands */
} LlvmModule;

/* With `skip_bodies`, functions come without blocks. */
const LlvmModule *llvm_read_module(Context *context, Arena *arena, Bytes bitcode, bool skip_bodies);

/* These give an empty node for whatever is absent, so that lookups can be chained. */
const LlvmMetadata *llvm_named_metadata(const LlvmModule *module, const char *name);
const LlvmMetadata *llvm_metadata(const LlvmModule *module, uint32_t reference);
const LlvmMetadata *llvm_operand(const LlvmModule *module, const LlvmMetadata *node,
                                 uint32_t index);

static inline bool llvm_is_number(const LlvmType *type)
{
    return type->kind == LLVM_INTEGER || type->kind == LLVM_FLOAT;
}

static inline bool llvm_is_constant(const LlvmValue *value)
{
    return value->kind <= LLVM_DATA || value->flags & LLVM_IS_CONSTANT;
}

static inline bool llvm_is_composite(const LlvmType *type)
{
    return type->kind == LLVM_VECTOR || type->kind == LLVM_ARRAY || type->kind == LLVM_STRUCT;
}

/* `index` matters only for a struct, and must be in range then. */
static inline const LlvmType *llvm_member(const LlvmType *composite, uint64_t index)
{
    return composite->kind == LLVM_STRUCT ? composite->members[index] : composite->element;
}

static inline const LlvmType *llvm_scalar(const LlvmType *type)
{
    return type->kind == LLVM_VECTOR ? type->element : type;
}

#endif
