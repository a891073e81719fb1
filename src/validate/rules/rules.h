/* What the rules beyond the essentials share. They may assume all that validate.h lists. */
#ifndef SPVKIT_VALIDATE_RULES_RULES_H
#define SPVKIT_VALIDATE_RULES_RULES_H

#include "analysis/layout.h"
#include "spirv/stages.h"
#include "validate/patterns.h"

/* Ends the message of a standalone Vulkan rule. */
#define VUID(name) " [VUID-StandaloneSpirv-" name "]"

/* The same as an argument for %s, for a rule that holds outside Vulkan too. */
#define IF_VULKAN(v, name) ((v)->rules->vulkan ? VUID(name) : "")

/* What a type is or contains, short of what its pointers lead to. */
enum {
    HAS_BOOL = 1 << 0,
    HAS_INT8 = 1 << 1,
    HAS_INT16 = 1 << 2,
    HAS_FLOAT16 = 1 << 3,
    HAS_64_BITS = 1 << 4,
    HAS_ENCODED_FLOAT = 1 << 5,
    HAS_RUNTIME_ARRAY = 1 << 6,
    HAS_SPECIALIZED_ARRAY = 1 << 7,
    HAS_HANDLE = 1 << 8, /* an image, a sampler or an acceleration structure */
    HAS_OPAQUE = 1 << 9,
    HAS_LOGICAL_POINTER = 1 << 10,
    HAS_PHYSICAL_POINTER = 1 << 11,
    HAS_COOPERATIVE_MATRIX = 1 << 12,
    HAS_BLOCK = 1 << 13,
    HAS_BUILT_IN = 1 << 14,
    HAS_LAYOUT = 1 << 15, /* a decoration of explicit layout */
    HAS_INVARIANT = 1 << 16,
    HAS_32_BITS = 1 << 17,
    HAS_MATRIX = 1 << 18,
    HAS_DESCRIPTOR = 1 << 19,   /* what takes room in a heap */
    HAS_OTHER_OPAQUE = 1 << 20, /* what not even a struct in a heap can hold */
    HAS_NO_NULL = 1 << 21,
    HAS_LOCATION = 1 << 22, /* on a member */
    HAS_VECTOR_BY_ID = 1 << 23,
    HAS_SPECIALIZED_VECTOR = 1 << 24,
    HAS_LONG_VECTOR = 1 << 25 /* of more than 4 components */
};

/* What an entry point's execution modes allow, as further bits of its Stages. */
enum {
    LACKS_DERIVATIVE_GROUP = 1 << STAGE_KIND_COUNT,
    LACKS_INTERLOCK = 2 << STAGE_KIND_COUNT,
    HAS_FAST_MATH_DEFAULT = 4 << STAGE_KIND_COUNT,
    RECONVERGES_MAXIMALLY = 8 << STAGE_KIND_COUNT
};

#define BIT64(number) (UINT64_C(1) << (number))

/* A bit for each of the decorations with low numbers. The bits above stand for a few others. */
typedef uint64_t Decorations;
enum {
    LOW_DECORATIONS = 48
};
#define DECORATION(name) BIT64(Decoration##name)
#define BLOCKS (DECORATION(Block) | DECORATION(BufferBlock))
#define INTERPOLATION                                                                              \
    (DECORATION(Flat) | DECORATION(NoPerspective) | DECORATION(Centroid) | DECORATION(Sample))

typedef struct StructNote {
    Decorations *members;
    Decorations of_any_member;
    uint32_t depth;              /* to which structs nest in it, from 1 */
    struct StructLayout *layout; /* made on first use */
} StructNote;

/* An instruction that only some entry points may reach. */
typedef struct Restriction {
    Id id;
    Stages forbidden;
    const char *message;
} Restriction;

typedef struct FunctionNote {
    uint32_t first_call, call_count; /* in the rules' `calls` */
    bool is_called;
    IdVec variables;               /* the globals that it names, each once */
    VEC(Restriction) restrictions; /* each forbids something that those before it do not */
    Stages forbidden;
    Stages stages;                           /* of the entry points that name it */
    IdVec modes;                             /* its execution modes */
    uint32_t mesh_vertices, mesh_primitives; /* the most that it sets by a constant */
} FunctionNote;

typedef struct Note {
    Decorations decorations;
    union {
        uint32_t contents; /* of a type */
        Id root;           /* of a pointer: the variable that it is known to point into */
    };
    union {
        uint32_t index;   /* of a struct, function or debug source, into the notes of its kind */
        uint32_t version; /* of an imported set */
        Id last_user;     /* of a global variable: a function, or later an entry point */
    };
} Note;

typedef enum OpcodeState {
    OPCODE_UNSEEN,
    OPCODE_HAS_ENUMERANTS,
    OPCODE_SETTLED
} OpcodeState;

typedef struct Key {
    const uint32_t *words;
    uint32_t count;
} Key;

typedef struct Rules {
    bool vulkan, opencl;
    bool before_legalization, relaxed_pointers;
    bool reconverges_maximally; /* in some entry point */
    uint32_t addressing, memory_model;
    uint32_t storage_only; /* HAS_INT8 and the like, for types that lack their full capability */

    Note *notes;
    VEC(StructNote) structs;
    VEC(FunctionNote) functions;
    Ruler ruler; /* made on first use */
    HashTable unique_types;
    bool repeats_types, amd_int16, amd_float16; /* extensions that rules ask about often */
    bool has_variable_pointers, has_encoded_floats;
    bool watches_values; /* other than global variables */
    IdVec calls;
    bool has_special_textures; /* for QCOM's image processing or tiles */
    uint32_t handle_size;      /* in bytes, if OpSamplerImageAddressingModeNV gives it */
    uint32_t variable_count;   /* of the globals, or of the current function */
    Id local_size_id;          /* the first mode of that kind */
    VEC(WordVec) sources;      /* the lengths of their lines */
    HashTable kernels;         /* the compute entry points, made on first use */
    VEC(Key) keys;             /* see add_key */
    Id workgroup_size;         /* the constant that is that built-in */

    /* What has been found available, so that each is looked up and reported once. */
    uint8_t *opcodes; /* an OpcodeState for each core instruction of the grammar */
    uint64_t low_enumerants[OPERAND_KIND_COUNT];
    BitSet enumerants;
    bool has_unknown_capability;
    bool has_unknown_annotation; /* a decoration or an execution mode */
} Rules;

typedef struct Entry {
    Id id;
    EntryPointView view;
    Stages stage;
    uint32_t push_constants_used;
} Entry;

static inline bool has_capability(const Validator *v, uint32_t capability)
{
    return ir_has_capability(v->m, capability);
}

static inline bool is_at_least(const Validator *v, uint32_t minor_version)
{
    return v->m->version >= VERSION(1, minor_version);
}

static inline Note *note_of(const Validator *v, Id id)
{
    return &v->rules->notes[id];
}

static inline bool is_decorated(const Validator *v, Id id, Decorations any_of)
{
    return note_of(v, id)->decorations & any_of;
}

static inline bool contains(const Validator *v, Id type, uint32_t any_of)
{
    return note_of(v, type)->contents & any_of;
}

static inline StructNote *struct_note(const Validator *v, Id type)
{
    return &v->rules->structs.data[note_of(v, type)->index];
}

static inline FunctionNote *function_note(const Validator *v, Id function)
{
    return &v->rules->functions.data[note_of(v, function)->index];
}

/* Has the rules see each later use of the current instruction. */
static inline void watch_value(Validator *v)
{
    v->facts[v->id].traits |= IS_WATCHED;
    v->rules->watches_values = true;
}

static inline uint32_t arg_storage(const Validator *v, uint32_t index)
{
    return ir_storage_of(v->m, v->inst->args[index]);
}

static inline const char *storage_name(uint32_t storage_class)
{
    return grammar_enumerant_name(OPERAND_STORAGE_CLASS, storage_class);
}

static inline bool has_several(uint32_t bits)
{
    return bits & (bits - 1);
}

/* These take any id, or none. Only a plain constant has a value that rules go by. */

static inline bool may_have_value(const Validator *v, Id id, uint64_t value)
{
    uint64_t bits;
    return !ir_const_bits(v->m, id, &bits) || bits == value;
}

static inline bool may_be_equal(const Validator *v, Id a, Id b)
{
    uint64_t bits;
    return a == b || !ir_const_bits(v->m, a, &bits) || may_have_value(v, b, bits);
}

static inline bool is_zero(const Validator *v, Id id)
{
    uint64_t bits;
    return ir_const_bits(v->m, id, &bits) && !bits;
}

/* A length of zero stands for any. */
static inline bool is_array_of(const Validator *v, Id type, Pattern element, uint32_t length)
{
    const Inst *inst = ir_inst(v->m, type);
    return inst->op == OpTypeArray && fits(v, as_array_type(inst)->element, element) &&
           (!length || may_have_value(v, as_array_type(inst)->length, length));
}

/* Zero if that is not known. */
static inline uint64_t bits_in_array(const Validator *v, Id array)
{
    return (uint64_t)ir_element_count(v->m, array) * v->facts[ir_arg(v->m, array, 0)].width;
}

static inline bool is_block_array(const Validator *v, Id type)
{
    return type_is_array(v->m, type) && is_decorated(v, innermost_element(v->m, type), BLOCKS);
}

/* Unsigned, as a scalar or as two halves. */
static inline bool is_64_bits(const Validator *v, Id id)
{
    return fits(v, id, UINT | WIDTH_64) || fits(v, id, UINT_VECTOR | WIDTH_32 | LANES_2);
}

static inline bool is_logical(const Validator *v, uint32_t storage_class)
{
    return v->rules->addressing == AddressingModelLogical ||
           (v->rules->addressing == AddressingModelPhysicalStorageBuffer64 &&
            storage_class != StorageClassPhysicalStorageBuffer);
}

/* The number that ends the name of the current extended instruction's set. */
static inline uint32_t set_version(const Validator *v)
{
    return note_of(v, as_ext_inst(v->inst)->set)->version;
}

/* Whether to refuse what needs the Vulkan feature that this SPK_ALLOW flag stands for. */
static inline bool lacks_feature(const Validator *v, uint32_t flag)
{
    return v->rules->vulkan && is_strict(v) && !has_flag(v, flag);
}

/* Adds a copy of the words to a set, and returns whether they were new. */
bool add_key(Validator *v, HashTable *set, const uint32_t *words, uint32_t count);

/* A rule that holds in Vulkan alone. Yields whether it is kept. */
#define vulkan_require(v, condition, ...)                                                          \
    require(v, !(v)->rules->vulkan || (condition), __VA_ARGS__)

/* Checks a result and the args from the first on against patterns. A result of zero is not checked.
 */
#define expect_shape(v, result, ...)                                                               \
    as_checked((!(result) || expect_result(v, result)) && expect_args(v, 0, WORDS(__VA_ARGS__)))

bool need_capability(Validator *v, uint32_t capability, const char *what);

/* Entry points outside `allowed` must not reach the current instruction. */
void restrict_stages(Validator *v, Stages allowed, const char *message);
void forbid_entries(Validator *v, Stages forbidden, const char *message);

/* The entry point's OpExecutionMode of that kind, or NULL. */
const Inst *find_mode(const Validator *v, const Entry *entry, uint32_t mode);

/* Each of these is about the current instruction, unless it is given another. */

void check_declared_features(Validator *v);
void check_availability_slow(Validator *v);

static inline uint8_t *opcode_state(const Validator *v)
{
    return &v->rules->opcodes[v->inst->op < OPCODE_LIMIT ? grammar_opcode_indices[v->inst->op] : 0];
}

/* Whether any module may have it, whatever its operands. */
static inline bool is_universal(uint32_t op)
{
    const uint64_t universal =
        BIT64(OpUndef) | BIT64(OpSourceExtension) | BIT64(OpString) | BIT64(OpExtension) |
        BIT64(OpExtInstImport) | BIT64(OpExtInst) | BIT64(OpTypeVoid) | BIT64(OpTypeBool) |
        BIT64(OpTypeInt) | BIT64(OpTypeVector) | BIT64(OpTypeSampler) | BIT64(OpTypeSampledImage) |
        BIT64(OpTypeArray) | BIT64(OpTypeStruct) | BIT64(OpTypeFunction) | BIT64(OpConstantTrue) |
        BIT64(OpConstantFalse) | BIT64(OpConstant) | BIT64(OpConstantComposite) |
        BIT64(OpConstantNull) | BIT64(OpSpecConstant) | BIT64(OpFunctionParameter) |
        BIT64(OpFunctionCall);
    return op < 64 && universal >> op & 1;
}

static inline bool is_known_available(const Validator *v, OperandKind kind, uint32_t value)
{
    return value < 64 && v->rules->low_enumerants[kind] >> value & 1;
}

static inline void check_availability(Validator *v)
{
    const Inst *inst = v->inst;
    if (is_universal(inst->op) || ((inst->op == OpVariable || inst->op == OpTypePointer) &&
                                   is_known_available(v, OPERAND_STORAGE_CLASS, inst->args[0])))
        return;
    OpcodeState state = *opcode_state(v);
    if (state == OPCODE_UNSEEN ||
        (state == OPCODE_HAS_ENUMERANTS && inst->id_mask != low_bits(inst->count)))
        check_availability_slow(v);
}

/* False if it has a name at most. */
static inline bool may_have_decorations(const Validator *v, const Inst *inst)
{
    if (!inst->annotations)
        return false;
    const Inst *newest = ir_inst(v->m, inst->annotations);
    return newest->op != OpName || newest->annotations;
}

void check_decorations(Validator *v);
void check_type_rules(Validator *v);
void check_constant_rules(Validator *v);
void check_image_type(Validator *v);
void check_variable_rules(Validator *v);
void check_block_layout(Validator *v, Id type, uint32_t storage_class);
void check_built_in(Validator *v, uint32_t member, uint32_t built_in);
void check_built_in_use(Validator *v, const Entry *entry, Id variable);

void check_capability_in_target(Validator *v, uint32_t capability);
void check_memory_model(Validator *v);

uint32_t check_tensor_type(Validator *v); /* returns its contents */
void check_tensor_parts(Validator *v);
void check_tensor_rules(Validator *v);
void check_graph_type(Validator *v);
void check_graphs(Validator *v);

void check_cooperative_matrix_type(Validator *v);
void check_tensor_addressing_type(Validator *v);
void check_elementwise_matrices(Validator *v);
void check_matrix_length(Validator *v, uint32_t op, Id type);

/* These return whether the instruction is one of theirs. */
bool check_cooperative_rules(Validator *v);
bool check_ray_rules(Validator *v);

bool is_descriptor_type(const Validator *v, Id type);
void check_layout_id(Validator *v, uint32_t kind, Id value);
void check_heap_load(Validator *v);
void check_buffer_pointer(Validator *v);
void check_untyped_chain(Validator *v);

/* For an instruction that takes what an untyped pointer points to as `type`. */
void check_untyped_use(Validator *v, Id pointer, Id type);

/* The memory operands at arg `at`, for an access that reads, writes or both through pointers into
 * `storage_class`. Returns the arg after them. */
uint32_t check_memory_operands(Validator *v, uint32_t at, uint32_t storage_class, bool reads,
                               bool writes);

/* Whether a capability allows 8-bit, or else 16-bit, types there. `type` is the variable's. */
bool may_store_narrow(const Validator *v, uint32_t storage_class, Id type, bool bytes);

/* False if the scope is not known, or in error. */
bool read_scope(Validator *v, uint32_t index, uint32_t *scope);

void check_variable_pointers(Validator *v);
void check_variable_pointer(Validator *v, Id pointer);
void check_image_processing(Validator *v);
void check_kernel_rules(Validator *v);
void check_opencl_std(Validator *v);
void check_clspv_reflection(Validator *v);
void check_encoded_floats(Validator *v);
void check_bit_width(Validator *v);
void check_width_change(Validator *v);
void check_memory_rules(Validator *v);
void check_pointer_result(Validator *v);
void check_no_logical_pointers(Validator *v);
void check_call_rules(Validator *v);
void check_image_rules(Validator *v);
void check_texel_pointer(Validator *v);
void check_atomic(Validator *v);
void check_barrier(Validator *v);
void check_execution_scope(Validator *v, uint32_t index);
void check_memory_scope(Validator *v, uint32_t index);
void check_group_rules(Validator *v);
void check_arithmetic(Validator *v);
void check_instruction_rules(Validator *v);
void check_reconvergence(Validator *v);
void check_extension_rules(Validator *v);
void check_debug_info(Validator *v);
void check_marks(Validator *v);

void check_execution_modes(Validator *v);
void check_entry_modes(Validator *v, const Entry *entry);
void check_entry_points(Validator *v);
void check_interface(Validator *v, const Entry *entry);

#endif
