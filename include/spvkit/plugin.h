/* The plugin interface: all that a custom pass needs. docs/plugins.md has a tutorial.
 *
 * A plugin includes this file, links against nothing and exports one function. It sees a module as
 * SPIR-V's own instructions, with the specification's numbers, which spvkit/spirv.h names.
 *
 * The interface only grows: tables start with their size and gain fields at the end, and nothing
 * changes its place or meaning. A plugin built today loads in every later release. */
#ifndef SPVKIT_PLUGIN_H
#define SPVKIT_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The version of this interface that the plugin needs. With a later header, define it lower to
 * hide newer functions and stay loadable in older releases. */
#ifndef SPK_PLUGIN_ABI
#define SPK_PLUGIN_ABI 2
#endif

/* SPK_WORDS(a, b) expands to two arguments: the words as an array, and how many they are. */
#ifdef __cplusplus
#include <initializer_list>
template <class... Words> char (&spk_count_words(Words...))[sizeof...(Words)];
#define SPK_WORDS(...)                                                                             \
    std::initializer_list<uint32_t>{__VA_ARGS__}.begin(), sizeof(spk_count_words(__VA_ARGS__))
#define SPK_PLUGIN_LINKAGE extern "C"
extern "C" {
#else
#define SPK_WORDS(...)                                                                             \
    (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
#define SPK_PLUGIN_LINKAGE
#endif

#if defined(_WIN32)
#define SPK_PLUGIN_EXPORT __declspec(dllexport)
#define SPK_PRINTF_LIKE(string, first)
#else
#define SPK_PLUGIN_EXPORT __attribute__((visibility("default")))
#define SPK_PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#endif

/* Starts the definition of the entry function, whose parameter is `host`. With SPK_PLUGIN_STATIC it
 * is called `name`, for spk_recipe_add_plugin, so that several can be linked into one program. */
#ifdef SPK_PLUGIN_STATIC
#define SPK_PLUGIN_ENTRY(name) SPK_PLUGIN_LINKAGE const spk_plugin *name(const spk_host *host)
#else
#define SPK_PLUGIN_ENTRY(name)                                                                     \
    SPK_PLUGIN_LINKAGE SPK_PLUGIN_EXPORT const spk_plugin *spk_plugin_entry(const spk_host *host)
#endif

/* Names an instruction, with or without a result, for one run of a pass. It is not the number in
 * the file. An OpFunction stands for its function and an OpLabel for its block. Zero is none. */
typedef uint32_t spk_id;

/* The sections of a module, as handles of containers. */
enum {
    SPK_CAPABILITIES = 1,
    SPK_EXTENSIONS = 2,
    SPK_IMPORTS = 3,
    SPK_MEMORY_MODEL = 4,
    SPK_ENTRY_POINTS = 5,
    SPK_EXECUTION_MODES = 6,
    SPK_SOURCES = 7, /* OpString and OpSource */
    SPK_NAMES = 8,
    SPK_PROCESSES = 9,
    SPK_DECORATIONS = 10, /* groups have been replaced by what they apply */
    SPK_GLOBALS = 11,     /* types, constants and variables */
    SPK_FUNCTIONS = 12
};

enum {
    SPK_NO_MEMBER = 0x7FFFFFFF,  /* in place of a struct's member: the target itself */
    SPK_RESULT_TYPE = 0x7FFFFFFE /* in place of an operand's index: the result type */
};

/* The bits of `traits`. */
enum {
    SPK_IS_TYPE = 1 << 0,
    SPK_IS_CONSTANT = 1 << 1, /* not a specialization constant */
    SPK_IS_SPEC_CONSTANT = 1 << 2,
    SPK_IS_TERMINATOR = 1 << 3,
    SPK_IS_DEBUG_INFO = 1 << 4,
    SPK_IS_REMOVABLE = 1 << 5, /* in a block, and its opcode does nothing but give a result */
    SPK_IS_PURE = 1 << 6,      /* removable, and may run wherever its operands are known */
    SPK_IS_FROZEN = 1 << 7     /* it or its function involves unknown words: it cannot be edited */
};

/* The levels of `report`. */
enum {
    SPK_REPORT_NOTE = 0,
    SPK_REPORT_WARNING = 1,
    SPK_REPORT_ERROR = 2 /* fails the job when the pass returns */
};

typedef struct spk_use {
    spk_id user;
    uint32_t operand; /* an index, or SPK_RESULT_TYPE */
    uint32_t cursor;  /* the host's; zero to start */
} spk_use;

/* What `add_if` made. To fill an arm, build or move instructions in front of its exit. */
typedef struct spk_if {
    spk_id then_exit, else_exit; /* the branches that lead to `merge` */
    spk_id merge;                /* the block in which the code goes on */
} spk_if;

#if SPK_PLUGIN_ABI >= 2

/* A further bit of `traits`. */
enum {
    SPK_TAKES_DERIVATIVES = 1 << 8 /* itself, or to choose a level of detail */
};

/* Among which invocations a value, or the decision to run some code, is sure to be the same. Each
 * promises less than the one before. */
enum {
    SPK_UNIFORM = 0, /* in the whole draw or workgroup: "dynamically uniform" */
    SPK_UNIFORM_IN_SUBGROUP = 1,
    SPK_UNIFORM_IN_QUAD = 2, /* as a Flat input is, which is enough for derivatives */
    SPK_DIVERGENT = 3        /* nothing is known */
};

/* The bits of `pointer_fate`. */
enum {
    SPK_POINTER_READ = 1 << 0,
    SPK_POINTER_WRITTEN = 1 << 1,
    SPK_POINTER_ESCAPES = 1 << 2 /* as to a call, a phi or an atomic, which may do anything */
};

/* The sides of `neighbour`. */
enum {
    SPK_PREVIOUS_STAGE = 0,
    SPK_NEXT_STAGE = 1
};

/* Shader code that a pass has handed over. */
typedef struct spk_library spk_library;

#endif

typedef struct spk_pass spk_pass;

/* One run of a pass on one module, and the functions that work on it: `pass->opcode(pass, id)`.
 * It belongs to the thread that got it. It, and all that it returns, lasts until the run ends.
 *
 * A query about handle zero gives zero. Any other handle that names nothing, or the wrong kind of
 * thing, is an error. After an error every function does nothing and returns zero, NULL or an empty
 * list, so loops end by themselves, and the job fails when the pass returns.
 *
 * The module may be in any state between calls. It is validated at the end, if it changed. */
struct spk_pass {
    size_t size;
    void *user;             /* from the spk_pass_info */
    const char *input_name; /* may be NULL */
    const char *target_env; /* such as "vulkan1.3" */
    uint32_t spirv_version; /* as in a module's header */

    /* Services */

    /* An option's value, "" for one that takes none, or NULL if it was not given. */
    const char *(*option)(spk_pass *pass, const char *name);
    /* The host adds the instruction `at`, unless that is zero, and its function and line. */
    void (*report)(spk_pass *pass, uint32_t level, spk_id at, const char *format, ...)
        SPK_PRINTF_LIKE(4, 5);
    /* Whether a call has failed. */
    bool (*failed)(spk_pass *pass);
    /* Zeroed memory that is aligned for 8-byte types and needs no freeing, or NULL. */
    void *(*allocate)(spk_pass *pass, size_t size);
    /* Runs a built-in pass or recipe, such as "--dead-code", and returns whether it changed the
     * module, which must be valid. Afterwards any handle may be stale, and any spk_use is. */
    bool (*run_builtin)(spk_pass *pass, const char *flag);

    /* Walking. A section holds instructions or functions, a function blocks, and a block
     * instructions. Line and scope marks are attributes of these and are not met. */

    spk_id (*first)(spk_pass *pass, spk_id container);
    spk_id (*last)(spk_pass *pass, spk_id container);
    spk_id (*first_parameter)(spk_pass *pass, spk_id function);
    spk_id (*next)(spk_pass *pass, spk_id id);
    spk_id (*previous)(spk_pass *pass, spk_id id);
    spk_id (*parent)(spk_pass *pass, spk_id id);
    /* The function that a block, parameter or instruction is in, or zero. */
    spk_id (*function_of)(spk_pass *pass, spk_id id);
    /* Every handle so far is below this, so it sizes arrays that are indexed by handle. */
    uint32_t (*id_bound)(spk_pass *pass);
    /* Whether a handle names something. Any number may be asked about. */
    bool (*exists)(spk_pass *pass, spk_id id);

    /* Instructions. Operands are the words after the result type and id, with handles for ids. */

    uint32_t (*opcode)(spk_pass *pass, spk_id id);
    /* The number of a GLSL.std.450 instruction, whose arguments start at operand 2; else zero. */
    uint32_t (*glsl_opcode)(spk_pass *pass, spk_id id);
    uint32_t (*traits)(spk_pass *pass, spk_id id);
    spk_id (*type)(spk_pass *pass, spk_id id);
    uint32_t (*operand_count)(spk_pass *pass, spk_id id);
    /* Zero past the last operand. */
    uint32_t (*operand)(spk_pass *pass, spk_id id, uint32_t index);
    /* All of them, until the next edit. They may be passed on, to `build` a copy. */
    const uint32_t *(*operands)(spk_pass *pass, spk_id id);
    bool (*operand_is_id)(spk_pass *pass, spk_id id, uint32_t index);
    /* The string that starts at an operand, until the instruction is changed; or NULL. */
    const char *(*string)(spk_pass *pass, spk_id id, uint32_t index);
    /* The source file or NULL, with the line and column or zeros. The pointers may be NULL. */
    const char *(*source)(spk_pass *pass, spk_id id, uint32_t *line, uint32_t *column);

    /* Uses, which follow every edit. Being named, decorated or described by debug information is
     * no use. A walk may edit freely: it skips uses that have gone and meets no new ones. */

    uint32_t (*use_count)(spk_pass *pass, spk_id id);
    bool (*next_use)(spk_pass *pass, spk_id id, spk_use *use);

    /* Types and constants. A type of another kind gives zero. */

    spk_id (*pointee_type)(spk_pass *pass, spk_id pointer_type);
    /* The type of a member, element, column or component. Only a struct looks at the index. */
    spk_id (*element_type)(spk_pass *pass, spk_id type, uint32_t index);
    /* Zero also if the length is not a plain constant. */
    uint32_t (*element_count)(spk_pass *pass, spk_id type);
    /* The boolean, integer or float type that a scalar, vector or matrix is made of. */
    spk_id (*scalar_type)(spk_pass *pass, spk_id type);
    /* The zero-extended bits of a scalar constant, or of a vector of equal ones; else false. */
    bool (*constant_value)(spk_pass *pass, spk_id id, uint64_t *bits);

    /* Names, decorations and modes. Each is an instruction, which `erase` removes. */

    const char *(*name)(spk_pass *pass, spk_id target, uint32_t member);
    /* The instruction that applies this decoration, or zero. Its first value goes to `value`, if
     * it has one and that is not NULL. */
    spk_id (*decoration)(spk_pass *pass, spk_id target, uint32_t member, uint32_t kind,
                         uint32_t *value);
    /* Each name and decoration of a target and its members, in a list that ends with zero. */
    const spk_id *(*annotations)(spk_pass *pass, spk_id target);
    bool (*has_capability)(spk_pass *pass, uint32_t capability);
    bool (*has_extension)(spk_pass *pass, const char *name);
    /* The instruction that gives an entry point's function this mode, or zero. */
    spk_id (*execution_mode)(spk_pass *pass, spk_id function, uint32_t mode);

    /* Control flow and calls, which follow every edit. Lists have no repeats and end with zero. */

    const spk_id *(*successors)(spk_pass *pass, spk_id block);
    const spk_id *(*predecessors)(spk_pass *pass, spk_id block);
    const spk_id *(*callees)(spk_pass *pass, spk_id function);
    const spk_id *(*callers)(spk_pass *pass, spk_id function);
    /* The function and all that it calls, directly or not. */
    const spk_id *(*reached_functions)(spk_pass *pass, spk_id function);

    /* These take blocks or instructions, and need each block of the function to be terminated. */

    bool (*is_reachable)(spk_pass *pass, spk_id id);
    /* Whether every path to `b` passes `a`, which may also be `b`, a parameter or a global. Between
     * two blocks it is false if either is unreachable. */
    bool (*dominates)(spk_pass *pass, spk_id a, spk_id b);
    spk_id (*immediate_dominator)(spk_pass *pass, spk_id id);
    /* The header of the innermost loop that an OpLoopMerge declares around reachable code, or zero.
     * A header is in its own loop; `outer_loop` gives the next one out. */
    spk_id (*loop)(spk_pass *pass, spk_id id);
    spk_id (*outer_loop)(spk_pass *pass, spk_id id);

    /* Building. `where` is the instruction to go in front of, whose source line is taken over, or a
     * container to go last in. Code stays in front of a block's merge instruction and terminator,
     * and a phi or variable that is given a block goes first in it. */

    spk_id (*build)(spk_pass *pass, spk_id where, uint32_t opcode, spk_id type,
                    const uint32_t *operands, size_t count);
    spk_id (*build_glsl)(spk_pass *pass, spk_id where, uint32_t glsl_opcode, spk_id type,
                         const spk_id *arguments, size_t count);
    /* Adds a type, constant, variable or mode to its section. An equal undecorated type or constant
     * is reused, except for structs; `build` in SPK_GLOBALS always makes a new one. */
    spk_id (*declare)(spk_pass *pass, uint32_t opcode, spk_id type, const uint32_t *operands,
                      size_t count);
    /* A scalar constant from its bits, or a vector with that in each component. */
    spk_id (*constant)(spk_pass *pass, spk_id type, uint64_t bits);
    /* A function with its parameters and no blocks. */
    spk_id (*add_function)(spk_pass *pass, spk_id function_type, uint32_t control);
    /* An empty block, in front of a block or last in a function. */
    spk_id (*add_block)(spk_pass *pass, spk_id where);
    spk_id (*add_string)(spk_pass *pass, const char *text);

    /* These add nothing that is there already. */

    void (*add_capability)(spk_pass *pass, uint32_t capability);
    void (*add_extension)(spk_pass *pass, const char *name);
    spk_id (*add_import)(spk_pass *pass, const char *name);
    /* Lists a global variable in an OpEntryPoint, if the module's version asks for that. */
    void (*add_to_interface)(spk_pass *pass, spk_id entry_point, spk_id variable);
    /* For literal values. OpDecorateId and OpDecorateString go through `declare`. */
    void (*decorate)(spk_pass *pass, spk_id target, uint32_t member, uint32_t kind,
                     const uint32_t *values, size_t count);
    void (*set_name)(spk_pass *pass, spk_id target, uint32_t member, const char *name);

    /* Editing */

    void (*set_operand)(spk_pass *pass, spk_id id, uint32_t index, uint32_t word);
    void (*append_operands)(spk_pass *pass, spk_id id, const uint32_t *operands, size_t count);
    /* Makes it another instruction with the same handle, place, uses and decorations. */
    void (*rewrite)(spk_pass *pass, spk_id id, uint32_t opcode, spk_id type,
                    const uint32_t *operands, size_t count);
    /* Gives an instruction in a block the source line and scope of another. */
    void (*copy_source)(spk_pass *pass, spk_id id, spk_id from);
    /* Also moves blocks, parameters and functions. */
    void (*move)(spk_pass *pass, spk_id id, spk_id where);
    /* Redirects each use of `id`, except those by `replacement` itself. */
    void (*replace_uses)(spk_pass *pass, spk_id id, spk_id replacement);
    /* Redirects each use of `id`, and erases it. */
    void (*replace)(spk_pass *pass, spk_id id, spk_id replacement);
    /* Takes with it what it holds, its names, its decorations and its place in interfaces. Its uses
     * must be gone when the pass ends. A declaration that debug information needs is kept. */
    void (*erase)(spk_pass *pass, spk_id id);

    /* Changing control flow. These keep phis and loops right, and take time in proportion to what
     * follows `at` in its block: for many places in one block, go backwards. */

    /* Moves `at` and what follows into a new block that the old one branches to, and returns it. */
    spk_id (*split_block)(spk_pass *pass, spk_id at);
    /* Puts an empty `if` in front of `at`. Without an else, `else_exit` is the branch on the
     * condition. */
    void (*add_if)(spk_pass *pass, spk_id at, spk_id condition, bool with_else, spk_if *made);
    /* The value that is one or the other after an `if`. */
    spk_id (*add_phi)(spk_pass *pass, const spk_if *made, spk_id then_value, spk_id else_value);

#if SPK_PLUGIN_ABI >= 2

    /* Showing */

    /* An instruction as one line of assembly, as diagnostics print it. */
    const char *(*text)(spk_pass *pass, spk_id id);
    /* The module as it is now, and in `count` its words. It must be whole; see below. */
    const uint32_t *(*binary)(spk_pass *pass, size_t *count);

    /* Analyses, whose answers follow every edit */

    /* The OpEntryPoints from which a function, or something in it, can run. Operand 0 of each is
     * its stage. The list ends with zero. */
    const spk_id *(*entry_points)(spk_pass *pass, spk_id id);
    /* What chains, copies and casts made a pointer from: a variable, if that can be seen. */
    spk_id (*pointer_root)(spk_pass *pass, spk_id pointer);
    /* What is done with a pointer and with those that are derived from it. */
    uint32_t (*pointer_fate)(spk_pass *pass, spk_id pointer);
    /* What running an instruction once costs a GPU, in 32-bit additions; of a block or function,
     * the sum without callees. It is the optimizer's estimate, and releases may refine it. */
    uint32_t (*cost)(spk_pass *pass, spk_id id);

    /* These count bytes. A type that lacks the offsets or strides is an error. */

    /* From the start of a type, or of one member of a struct, to the end of its last scalar. A
     * runtime array counts as empty, and a specialized length with its default. */
    uint32_t (*size_of)(spk_pass *pass, spk_id type, uint32_t member);
    /* Where a member, element or component starts in a struct, array or vector. */
    uint32_t (*offset_of)(spk_pass *pass, spk_id type, uint32_t index);

    /* These take blocks or instructions, and need each block of the function to be terminated. */

    /* Whether every path from `b` to an end of the function passes `a`, which may also be `b`.
     * Between two blocks it is false if either is unreachable. */
    bool (*post_dominates)(spk_pass *pass, spk_id a, spk_id b);
    /* The nearest other block that does, or zero. */
    spk_id (*immediate_post_dominator)(spk_pass *pass, spk_id id);
    /* Control dependence: the terminators that directly decide whether this runs, or runs again.
     * The list ends with zero. */
    const spk_id *(*controlling_branches)(spk_pass *pass, spk_id id);

    /* These need the module to be whole: well typed and structured, with nothing used that was
     * erased. The first question after an edit checks all of it, so ask first and edit later. What
     * passes through a local variable is not known, so ask at after-ssa or later. */

    /* Of a value among the invocations that run `at` together, or that make it if `at` is zero. */
    uint32_t (*value_divergence)(spk_pass *pass, spk_id value, spk_id at);
    /* Of the decision to run a function, block or instruction, on all ways from an entry point. */
    uint32_t (*flow_divergence)(spk_pass *pass, spk_id id);
    /* How often at most a loop goes back to its header, if constants tell and it is at most 65536;
     * else false. `loop` is that header, and `count` may be NULL. */
    bool (*trip_count)(spk_pass *pass, spk_id loop, uint32_t *count);

    /* Adding variables. Each gets the storage class, decorations, capabilities and place in
     * interfaces that the module's version and stages ask for. A place that is taken is an error.
     */

    /* One more than the highest binding in a set, or zero if that is empty. */
    uint32_t (*free_binding)(spk_pass *pass, uint32_t set);
    /* The same for the locations of an OpEntryPoint's Input or Output variables. */
    uint32_t (*free_location)(spk_pass *pass, spk_id entry_point, uint32_t storage_class);
    /* With Uniform or StorageBuffer, `type` is a struct or an array of them, and the variable gets
     * a copy of it that is laid out by std140 or std430; the original goes when the pass ends, if
     * nothing uses it. With UniformConstant it is an image, a sampler or the like, or an array of
     * them. */
    spk_id (*add_descriptor)(spk_pass *pass, uint32_t storage_class, spk_id type, uint32_t set,
                             uint32_t binding);
    /* An Input or Output variable. Where a stage has one for each vertex, `type` is that array. */
    spk_id (*add_stage_variable)(spk_pass *pass, spk_id entry_point, uint32_t storage_class,
                                 spk_id type, uint32_t location);
    /* The same for a built-in. If the entry point has it already, that variable is returned, whose
     * type may be another: an integer of the other sign, or a block with it as a member. */
    spk_id (*add_built_in)(spk_pass *pass, spk_id entry_point, uint32_t storage_class, spk_id type,
                           uint32_t built_in);
    /* An OpAccessChain, with the pointer type that `base` and the indices make. */
    spk_id (*build_access_chain)(spk_pass *pass, spk_id where, spk_id base, const spk_id *indices,
                                 size_t count);

    /* Injecting shader code. What was called is linked in when the pass ends, or before
     * `run_builtin`, and the recipe then inlines it. Until then a callee has no blocks. */

    /* Takes a copy of a module that exports functions, in any form that spvkit reads. `name` is for
     * diagnostics. The library need not have the module's version of SPIR-V. */
    spk_library *(*add_library)(spk_pass *pass, const char *name, const void *data, size_t size);
    /* Moves one of its descriptors, which has this name or a block of this name. */
    void (*bind_library)(spk_pass *pass, spk_library *library, const char *descriptor, uint32_t set,
                         uint32_t binding);
    /* Calls the export of this name whose parameters fit the arguments. Pass values, however the
     * compiler declared the parameters; for an `out` or `inout` one, a Function variable. */
    spk_id (*call_library)(spk_pass *pass, spk_id where, spk_library *library, const char *function,
                           const spk_id *arguments, size_t count);

    /* Pipelines */

    /* At the point after-packing of a pipeline: the module of the stage on one side of an
     * OpEntryPoint, with that stage's own in `their_entry_point`. Else NULL and zero. Its handles
     * are for its own functions alone, which refuse to edit. If the two stages share a module, it
     * is `pass`. */
    spk_pass *(*neighbour)(spk_pass *pass, spk_id entry_point, uint32_t side,
                           spk_id *their_entry_point);

#endif
};

/* Visits what a container holds. The body may erase or move the current instruction, and may split
 * its block. What it puts directly before or after the current one is not visited. */
#define SPK_FOREACH(pass, container, id)                                                           \
    for (spk_id id = (pass)->first(pass, container), id##_next;                                    \
         (id##_next = (pass)->next(pass, id)), id != 0; id = id##_next)

#define SPK_FOREACH_REVERSE(pass, container, id)                                                   \
    for (spk_id id = (pass)->last(pass, container), id##_next;                                     \
         (id##_next = (pass)->previous(pass, id)), id != 0; id = id##_next)

#define SPK_FOREACH_USE(pass, id, use)                                                             \
    for (spk_use use = {0, 0, 0}; (pass)->next_use(pass, id, &(use));)

/* One option in `--PASS=NAME,NAME=VALUE`. The host refuses any that is not declared. */
typedef struct spk_option {
    const char *name;  /* NULL ends a list */
    const char *value; /* what help calls the value, such as "N"; NULL if it takes none */
    const char *help;
} spk_option;

typedef struct spk_pass_info {
    size_t size;
    const char *name; /* of letters, digits, '-' and '_'; its flag is --NAME */
    const char *help;
    /* May run on several threads at once, each with its own module. It must return normally: no
     * exception or longjmp may leave it. */
    void (*run)(spk_pass *pass);
    const spk_option *options; /* may be NULL */
    const char *place; /* where it runs in a standard recipe unasked, as for --insert; or NULL */
    void *user;
} spk_pass_info;

/* It, and all that it points to, must stay unchanged while the plugin is loaded. */
typedef struct spk_plugin {
    size_t size;
    uint32_t abi; /* SPK_PLUGIN_ABI */
    const char *name;
    const char *version; /* may be NULL */
    const spk_pass_info *passes;
    size_t pass_count;
} spk_plugin;

/* What the entry function is given. It returns the plugin, or NULL to decline this host. */
typedef struct spk_host {
    size_t size;
    uint32_t abi;        /* the newest version of this interface that the host offers */
    const char *release; /* spvkit's version */
} spk_host;

#ifdef __cplusplus
}
#endif

#endif
