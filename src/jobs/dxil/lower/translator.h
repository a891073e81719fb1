/* The state of a translation, and what all its parts use to emit code.
 *
 * Integers are unsigned. An integer of a width that SPIR-V lacks, minimum precision included, is
 * held in the next larger one with arbitrary upper bits, and extended where they matter. Pointers
 * and handles have no value of their own: each use follows them back and builds what it needs.
 *
 * The builder folds, so what it returns may be a constant or have other users, and is never edited
 * or decorated afterwards. */
#ifndef SPVKIT_JOBS_DXIL_LOWER_TRANSLATOR_H
#define SPVKIT_JOBS_DXIL_LOWER_TRANSLATOR_H

#include "edit/convert.h"
#include "edit/fold/fold.h"
#include "ir/ir.h"
#include "jobs/dxil/program.h"
#include "spvkit/dxil.h"

typedef struct Resource Resource;
typedef struct ResourceTable ResourceTable;
typedef struct Interface Interface;
typedef struct HitObjects HitObjects;

enum {
    DX_ALL_MEMBERS = 0xFF,
    DX_MAX_MEMBERS = 8, /* of the struct that an operation returns */
    DX_MAX_LANES = 1024
};

/* What is known about one LlvmValue. */
typedef struct ValueInfo {
    Id id;              /* its value; the variable of a global or alloca; a function */
    Id variable;        /* through which a phi gets its value; a ray query's object */
    Id parameter;       /* that has a handle, while a template is emitted */
    Id *members;        /* of an operation's result, in place of `id` */
    Id *lanes;          /* of a vector that was made lane by lane, besides `id` */
    Resource *resource; /* of a handle, or a library's resource variable */
    uint32_t query_index;
    uint8_t used_members;
    bool holds_integers; /* memory whose floats are the target of integer atomics */
    bool is_task_payload;
    bool has_bits_read;   /* a call's result that is more than compared with zero */
    bool awaits_operands; /* a constant that is being lowered, or has been */
} ValueInfo;

typedef struct TypeInfo {
    Id id, with_integers;
    Id source_type; /* of a struct, at a library's boundary */
    const LlvmMetadata *annotation;
    uint64_t size;
    uint8_t hit_objects_plus_one; /* zero until they are counted */
    bool holds_handles;           /* known with `id` */
    bool has_loose_bits; /* it holds an integer in more bits than that has; known with `id` */
} TypeInfo;

/* A global variable that is made when it is first needed. */
typedef struct SharedVariable {
    uint32_t storage, key;
    Id type, variable;
} SharedVariable;

typedef struct Translator {
    Context *context;
    Arena *arena;
    const spk_dxil_options *options;
    uint32_t flags; /* those of the options, and those that they imply */
    const DxilProgram *program;
    const LlvmModule *module;
    Module *m;
    Folding *folding;
    Id boolean, u32, f32;

    ValueInfo *values;
    TypeInfo *types;
    ResourceTable *resources;
    VEC(SharedVariable) shared_variables;
    VEC(const LlvmFunction *) callees; /* in the order that they were first needed */
    Id initializer;                    /* runs a library's static initializers, once */
    uint32_t symbol_count;
    IndexMap file_strings; /* from the metadata of a file's name */
    Id sample_count;       /* of the render target */
    bool has_offset_switches;
    BitSet functions_with_quads; /* that take derivatives or read other lanes of a quad */

    /* What decides whether a driver may assume that floats are finite. */
    uint32_t special_float_widths; /* of 16, 32 and 64, those whose NaNs and infinities matter */
    uint32_t precise_float_widths;
    bool has_fast_arithmetic;

    /* If any ray query is chosen at run time, all are elements of one array. */
    WordVec query_flags;
    bool has_dynamic_queries;

    bool has_hit_objects;
    bool rebinds_hit_objects; /* one may have another shader table index than it was made with */

    /* The function being translated. */
    Builder b;
    Id function;
    const LlvmFunction *source;
    const LlvmValue *instruction;
    DxilStage stage;      /* DXIL_LIBRARY where that is unknown */
    Interface *interface; /* NULL unless it belongs to one entry point */
    HitObjects *hit_objects;
} Translator;

static inline ValueInfo *dx_info(const Translator *t, const LlvmValue *value)
{
    return &t->values[value->id];
}

static inline bool dx_has_flag(const Translator *t, uint32_t flag)
{
    return t->flags & flag;
}

static inline bool dx_guards(const Translator *t)
{
    return !dx_has_flag(t, SPK_DXIL_NO_D3D_GUARDS);
}

/* Where dxc -spirv departs from Direct3D, and has no switch of its own for it. */
static inline bool dx_follows_dxc(const Translator *t)
{
    return dx_has_flag(t, SPK_DXIL_DXC_DEFAULTS);
}

/* Ends the job, naming the function and source line if they are known. */
NORETURN void dx_unsupported(const Translator *t, const char *format, ...) PRINTF_LIKE(2, 3);

static inline void dx_check(const Translator *t, bool condition, const char *otherwise)
{
    if (!condition)
        dxil_malformed(t->context, "%s", otherwise);
}

/* Declarations (emit.c) */

void dx_name(Translator *t, Id target, const char *name);

/* Notes what the device must have, by its name in docs/dxil.md. */
void dx_require_feature(Translator *t, const char *name);

/* The one variable with this storage class, key and type. Zero until the caller sets it. */
Id *dx_shared_variable(Translator *t, StorageClass storage, uint32_t key, Id type);

/* Types and values (values.c) */

/* The bits that a number of this width is held in. */
uint32_t dx_held_width(const Translator *t, uint32_t width);

Id dx_number_type(Translator *t, bool is_float, uint32_t width);
Id dx_component_type(Translator *t, DxilComponent component);

/* A vector of more than four components, or of one, becomes an array. */
Id dx_type(Translator *t, const LlvmType *type);

/* The same with an integer in place of each float. */
Id dx_type_with_integers(Translator *t, const LlvmType *type);

/* In bytes, without padding. */
uint64_t dx_size_of(Translator *t, const LlvmType *type);

/* The member of a struct that has this byte, or else the last. Makes `offset` relative to it. */
uint32_t dx_member_at(Translator *t, const LlvmType *type, uint64_t *offset);

/* Each of these is held as a pair of integers. */
bool dx_is_handle(const LlvmType *type);
bool dx_is_hit_object(const LlvmType *type);

Id dx_value(Translator *t, const LlvmValue *value);

/* The same, for a value that must have that type. */
Id dx_typed_value(Translator *t, const LlvmValue *value, Id type);

/* One lane of a vector of any length. A number is its own every lane. */
Id dx_lane(Translator *t, const LlvmValue *value, uint32_t lane);

/* Room for the lanes of a vector, and the value of an instruction that has them. */
Id *dx_new_lanes(Translator *t, const LlvmType *vector);
Id dx_from_lanes(Translator *t, const LlvmValue *value, Id *lanes);

/* For dx_value (constants.c). It sets the value's id. */
Id dx_constant(Translator *t, const LlvmValue *root);

/* Instructions (emit.c). Unless one is given, the result has the type of the first operand. */

#define dx_emit(t, op, type, ...) build(&(t)->b, op, type, WORDS(__VA_ARGS__))
#define dx_glsl(t, op, ...) dx_glsl_list(&(t)->b, op, WORDS(__VA_ARGS__))

static inline Id dx_type_of(const Translator *t, Id value)
{
    return ir_type_of(t->m, value);
}

/* Zero for a bool. */
static inline uint32_t dx_width_of(const Translator *t, Id value)
{
    return ir_scalar_width(t->m, dx_type_of(t, value));
}

static inline Id dx_uint(Translator *t, uint32_t value)
{
    return ir_const_scalar(t->m, t->u32, value);
}

/* For instructions that need these ValueTraits. */
static inline Builder dx_builder(const Translator *t, uint32_t traits)
{
    Builder b = t->b;
    b.traits = traits;
    return b;
}

Id dx_glsl_list(Builder *b, GlslOp op, const Id *operands, uint32_t count);

/* A constant of the type that `model` has. */
Id dx_bits_like(Translator *t, Id model, uint64_t bits);
Id dx_float_like(Translator *t, Id model, double value);

/* An element of a vector or array, by an index that need not be constant. */
Id dx_element(Translator *t, Id composite, Id index);

/* One condition chooses all of a number or vector. */
Id dx_select(Translator *t, Id condition, Id if_true, Id if_false);

/* Loads an element of a variable. */
Id dx_load(Translator *t, Id base, Id index);

/* A new local variable. */
Id dx_local_holding(Translator *t, Id value);

/* Control flow within an operation. What follows dx_begin_if runs if the condition holds, up to
 * dx_enter with the label that it returns. */
Id dx_new_block(Translator *t);
Id dx_begin_if(Translator *t, Id condition);
void dx_enter(Translator *t, Id block);

static inline void dx_use_quads(Translator *t)
{
    bitset_add(&t->functions_with_quads, t->function);
}

/* Emits a terminator. What is emitted after it is unreachable. */
void dx_terminate(Translator *t, Op op, const Id *operands, uint32_t count);

/* LLVM's arithmetic (scalar.c). Types are those of scalars. */

/* Gives an integer's upper bits their value. A bool becomes an integer, and a float stays. */
Id dx_extend(Translator *t, const LlvmType *type, Id value, bool is_signed);
Id dx_cast(Translator *t, LlvmCast cast, const LlvmType *from, const LlvmType *to, Id value);
Id dx_divide_unsigned(Translator *t, Op op, Id dividend, Id divisor);

/* The half is in the low bits of a 32-bit integer. */
Id dx_half_to_float(Translator *t, Id bits);
Id dx_float_to_half(Translator *t, Id value);

/* For LLVM_BINARY, LLVM_COMPARE and LLVM_CAST, on scalars or vectors. */
Id dx_arithmetic(Translator *t, const LlvmValue *value);

/* Asks for the float mode without which a driver may drop a test of `value` for NaN or infinity. */
void dx_keep_special_floats(Translator *t, Id value);

/* For float arithmetic that is precise or of minimum precision, as `source` is. */
Builder dx_float_builder(Translator *t, const LlvmValue *source);

/* Memory (memory.c) */

/* What a pointer is derived from by casts and getelementptr, whose first operands lead there. */
const LlvmValue *dx_base_of(const Translator *t, const LlvmValue *pointer);

/* The same through phis and selects: a global, alloca, parameter or call. */
const LlvmValue *dx_root_of(const Translator *t, const LlvmValue *pointer);

/* The value of an operand of a phi or select. For a pointer it is an index into its array. */
Id dx_alternative(Translator *t, const LlvmValue *choice, const LlvmValue *operand);

/* False for hit attributes and a mesh shader's payload. */
bool dx_is_writable(Translator *t, const LlvmValue *pointer);

/* An index of any width, as 32 bits. */
Id dx_index(Translator *t, const LlvmValue *index);

Id dx_load_memory(Translator *t, const LlvmValue *pointer);
void dx_store_memory(Translator *t, const LlvmValue *pointer, Id value);
Id dx_atomic_on_memory(Translator *t, const LlvmValue *instruction);

/* The variable that the pointer points at the whole of, with the pointer's own type; or zero. */
Id dx_whole_variable(Translator *t, const LlvmValue *pointer);

/* `comparand` is only for OpAtomicCompareExchange. */
Id dx_atomic(Translator *t, Op op, Id pointer, Id value, Id comparand);

/* Vectors (vectors.c) */

/* For LLVM_EXTRACT_ELEMENT, LLVM_INSERT_ELEMENT, LLVM_SHUFFLE, and LLVM_SELECT of vectors. */
Id dx_vector_instruction(Translator *t, const LlvmValue *value);

/* Functions (survey.c, function.c, entry.c) */

void dx_survey(Translator *t);

/* Gives `function` the body of `source`. Parameters must have their ids already. */
void dx_translate_body(Translator *t, const LlvmFunction *source, Id function);

/* Starts and ends a function that is emitted without a source. */
void dx_begin_function(Translator *t, Id function);
void dx_end_function(Translator *t);

/* A function without parameters, result or body. */
Id dx_add_procedure(Translator *t, const char *name);

void dx_translate_entry(Translator *t, const DxilEntry *entry);

/* Adds what depends on all the code that an entry point reaches. */
void dx_complete_entries(Translator *t);

#endif
