/* The state behind a spk_pass, and what the files that implement its functions share.
 *
 * A plugin may call anything with anything, on a module that it has half edited. So all that holds
 * between calls is: lists are well linked, each instruction fits the grammar and stands where its
 * opcode may, and each id operand is in range. An operand may have been erased or replaced.
 *
 * fail() must not jump across the plugin's frames. Functions that can reach it are named host_NAME,
 * and the table calls them through a guard (table.c). Queries that cannot are named query_NAME and
 * called directly, which keeps a walk over the module cheap. */
#ifndef SPVKIT_DRIVER_PLUGIN_HOST_H
#define SPVKIT_DRIVER_PLUGIN_HOST_H

#include "analysis/module_uniformity.h"
#include "analysis/post_dominators.h"
#include "base/order.h"
#include "driver/plugin/plugin.h"
#include "edit/import.h"

typedef struct UseNode {
    Id user; /* zero once the use has gone */
    uint32_t operand, next;
} UseNode;

typedef struct UseList {
    uint32_t first, last, count;
    uint32_t first_slot; /* of this instruction as a user; zero if its uses are not listed */
} UseList;

typedef struct LiveUses {
    VEC(UseList) lists; /* by Id; empty until uses are first asked for */
    VEC(UseNode) nodes;
    WordVec slots;       /* each user's nodes: for its type, then for each arg */
    BitSet debug_needed; /* what debug information names */
} LiveUses;

typedef struct BlockFlow {
    uint32_t enter, leave; /* in a tour of the dominator tree; zero if unreachable */
    uint32_t idom_exit;    /* the exit of the block that immediately dominates it */
    uint32_t exit;         /* names the end of the block, which a split hands to the new one */
    Id loop, outer_loop;
} BlockFlow;

typedef struct FunctionFlow {
    bool is_current;
    Order tour;
    IdVec exit_owners;
} FunctionFlow;

typedef struct Flow {
    IndexMap records; /* from a block or function to its index below, plus one */
    VEC(BlockFlow) blocks;
    VEC(FunctionFlow) functions;
    Order positions; /* of the instructions in the blocks that were asked about */
    IndexMap items;  /* from those instructions and blocks to their item in `positions` */
} Flow;

typedef struct PostFlow {
    Cfg cfg;
    const PostBlock *blocks;
} PostFlow;

/* What analyses have found. It lies in the scratch arena, and is dropped all at once. */
typedef struct Answers {
    Arena *arena;
    const ModuleUniformity *uniformity;
    IndexMap post_records; /* from a function to its index below, plus one */
    VEC(PostFlow) post_flows;
    uint64_t flow_edits; /* the host's, when those were found */
} Answers;

struct spk_library {
    Injection code;
    Importer importer; /* of the types that its functions return */
    bool is_linked;
};

typedef struct Binding {
    uint32_t set, number;
} Binding;

typedef struct Host {
    spk_pass table; /* first, so that a plugin's pointer leads here */
    Module *m;
    spk_status status; /* of the first call that failed */
    const Pass *pass;
    const PluginPass *plugin;
    PluginServices *services;
    struct Host *owner; /* itself, unless this shows a neighbouring stage to that */
    struct Host *next_neighbour;

    jmp_buf escape;
    const char *call; /* the name of the function that the plugin is in */
    bool blamed;      /* an error has named the pass */
    bool reported_error;
    bool changed;
    bool unsettled;            /* edited since it was last validated */
    bool moved_code;           /* since then, so that an image may be used outside its block */
    uint32_t settled_id_count; /* calls that add only what is missing show in the count alone */
    uint32_t whole_id_count;   /* likewise, when it was last found whole; zero if edited since */
    uint64_t flow_edits;
    bool added_variables; /* which entry points may have to list */

    LiveUses uses;
    Flow flow;
    Answers answers;
    ArenaMark scratch_mark; /* from before any answer */
    IndexMap type_marks;    /* of the types that were found sound */
    IdVec laid_out_types;   /* of which buffers have got a copy */
    VEC(spk_library *) libraries;
    VEC(Binding) library_bindings;
    IndexMap list_stamps;
    uint32_t list_stamp;
    WordVec words, joined; /* room for host_draft and host_join_words */
} Host;

extern const spk_pass host_table;

static inline Host *host_of(spk_pass *pass)
{
    return (Host *)pass;
}

/* A plugin meets only the behaviour that its version of the interface had. */
static inline bool host_has_version(const Host *h, uint32_t abi)
{
    return h->plugin->plugin->abi >= abi;
}

/* What a plugin calls */

#define UNWRAP(...) __VA_ARGS__
#define QUERY(Result, name, parameters) Result query_##name parameters;
#define GUARD(Result, name, parameters, ...) Result host_##name(Host *h, UNWRAP parameters);
#define EDIT(Result, name, parameters, ...) Result host_##name(Host *h, UNWRAP parameters);
#define EDIT_VOID(name, parameters, ...) void host_##name(Host *h, UNWRAP parameters);
#include "driver/plugin/calls.def"

void host_report(Host *h, uint32_t level, Id at, const char *format, va_list arguments)
    PRINTF_LIKE(4, 0);
void host_add_if(Host *h, Id at, Id condition, bool with_else, spk_if *made);
const uint32_t *host_binary(Host *h, size_t *count);
spk_pass *host_neighbour(Host *h, Id entry_point, uint32_t side, Id *their_entry_point);

/* Handles and errors (run.c) */

/* For a module that `owner` is to read. */
void host_start(Host *h, Module *m, Host *owner);

/* Such as "pass 'lint' of plugin 'studio'". */
const char *host_describe(const Host *h);

/* Makes every later call do nothing, on the neighbours too. */
void host_note_failure(Host *h, spk_status status);

/* Whether `id` is an instruction that a plugin may hold. Sections are not. */
static inline bool host_is_live(const Module *m, Id id)
{
    if (id >= m->id_count)
        return false;
    const Inst *inst = ir_inst(m, id);
    return inst->parent ? inst->op != IR_LIST : inst->op == IR_UNKNOWN_RESULT;
}

static inline bool is_section(Id id)
{
    return id >= SECTION_CAPABILITIES && id < SECTION_END;
}

static inline bool is_annotation(const Inst *inst)
{
    return (inst->parent == SECTION_NAMES || inst->parent == SECTION_DECORATIONS) &&
           !ir_has_result(inst);
}

static inline Id annotation_target(const Inst *annotation)
{
    return annotation->args[0];
}

/* It stays in its section until the module is written, but is hidden from plugins. */
static inline bool annotates_erased(const Module *m, const Inst *inst)
{
    return is_annotation(inst) && ir_is_erased(m, annotation_target(inst));
}

static inline bool is_in_block(const Module *m, Id id)
{
    return ir_op(m, ir_parent(m, id)) == OpLabel;
}

/* Reports the plugin's mistake, with the instruction `at` unless that is zero. */
NORETURN void host_fail(Host *h, Id at, const char *format, ...) PRINTF_LIKE(3, 4);

/* These fail unless the handle is live and as they say. */
Inst *host_expect(Host *h, Id id);
Inst *host_expect_op(Host *h, Id id, uint32_t op);
Inst *host_expect_result(Host *h, Id id);
Inst *host_expect_editable(Host *h, Id id);
void host_expect_pointer(Host *h, const void *pointer, const char *name);

/* For queries: records that `id` is not `wanted`, and returns. */
COLD void host_refuse(Host *h, const char *call, Id id, const char *wanted);

bool host_is_frozen(const Module *m, Id id);

/* Notes that the module is being edited. */
void host_touch(Host *h);

/* Lists for the plugin: host_list_add drops repeats, and host_list_end adds the zero. */
IdVec host_list_start(Host *h);
void host_list_add(Host *h, IdVec *list, Id id);
const Id *host_list_end(Host *h, IdVec *list);

/* Of the list that was started last. */
static inline bool host_list_has(const Host *h, Id id)
{
    return map_get(&h->list_stamps, id) == h->list_stamp;
}

/* Checking what a plugin has left (settle.c) */

/* Resolves operands, mends what may be mended, links and validates, unless nothing was edited. */
void host_settle(Host *h);

/* Fails unless the module meets VALIDATE_ESSENTIALS, debug information about what was erased aside.
 * Every handle stays good. */
void host_check_whole(Host *h);

/* Fails unless the block ends in a terminator, and names only blocks of its own function. */
void host_check_block(Host *h, Id block);

/* Types (types.c) */

typedef enum NarrowBits {
    HAS_8_BITS = 1 << 0,
    HAS_16_BITS = 1 << 1
} NarrowBits;

/* Fails unless the type is one that the analyses of layouts can take. Returns its NarrowBits. */
uint32_t host_expect_sound_type(Host *h, Id type);

/* Variables (variables.c) */

/* Erases the types that served only as a buffer's pattern. Vulkan allows a runtime array nowhere
 * but in a buffer, used or not. */
void host_erase_patterns(Host *h);

/* Analyses (analyses.c) */

void answers_forget(Host *h);

/* Injection (inject.c) */

bool host_has_stubs(const Host *h);
void host_link_libraries(Host *h);

/* Uses (uses.c). New instructions are found unprompted; other edits must call these. */

void live_uses_drop_user(Host *h, Id user); /* before it is rewritten or erased */
void live_uses_add_user(Host *h, Id user);  /* after it was rewritten */
void live_uses_assign(Host *h, Id user, uint32_t operand, Id value); /* also makes the change */
void live_uses_hand_over(Host *h, Id from, Id to);                   /* before ir_replace */
bool live_uses_debug_needs(Host *h, Id id);
void live_uses_reset(Host *h);

/* Control flow and calls (flow.c) */

/* Fails unless each block of the function is terminated. */
Cfg host_cfg(Host *h, Id function);

/* The block that `id` is or is in; zero if it is outside the code. */
Id host_block_of(Host *h, Id id);

void flow_invalidate(Host *h, Id function);
void flow_reset(Host *h);
void flow_note_placed(Host *h, Id id); /* after an instruction was put into a block */
void flow_note_split(Host *h, Id head, Id tail);
void flow_note_arm(Host *h, Id head, Id arm);

/* Building (build.c) */

typedef struct Place {
    Id container, before;
} Place;

/* What `where` means for an instruction with this opcode. Fails if it cannot stand there. */
Place host_find_place(Host *h, Id where, uint32_t op);
bool host_may_hold(const Module *m, Id container, uint32_t op);

/* Fails unless the operands fit the grammar and each id is a live result. The instruction that
 * it returns is in no module, and its args last until `words` is next used. */
Inst host_draft(Host *h, uint32_t op, Id type, const uint32_t *operands, size_t count);
void host_expect_type(Host *h, Id type);

/* Makes exactly this instruction in a block, with the source line of `source`. Nothing is folded,
 * since a plugin may edit or decorate what it gets. The dominators are left to the caller. */
Id host_emit(Host *h, Place place, Id source, uint32_t op, Id type, const uint32_t *args,
             uint32_t count);

/* Updates what depends on an instruction that was placed or changed, or is about to leave. */
void host_note_edit(Host *h, Id id);

/* `head` followed by the plugin's `tail`, in memory that lasts until the call returns. */
WordVec host_join_words(Host *h, const uint32_t *head, uint32_t head_count, const uint32_t *tail,
                        size_t tail_count);

#endif
