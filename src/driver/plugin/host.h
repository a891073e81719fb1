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

#include "base/order.h"
#include "driver/plugin/plugin.h"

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

typedef struct Host {
    spk_pass table; /* first, so that a plugin's pointer leads here */
    Module *m;
    spk_status status; /* of the first call that failed */
    const Pass *pass;
    const PluginPass *plugin;
    BuiltinRunner run_builtin;

    jmp_buf escape;
    const char *call; /* the name of the function that the plugin is in */
    bool blamed;      /* an error has named the pass */
    bool reported_error;
    bool changed;
    bool unsettled;  /* edited since it was last validated */
    bool moved_code; /* since then, so that an image may be used outside its block */

    LiveUses uses;
    Flow flow;
    IndexMap list_stamps;
    uint32_t list_stamp;
    WordVec words, joined; /* room for host_draft and host_join_words */
} Host;

extern const spk_pass host_table;

static inline Host *host_of(spk_pass *pass)
{
    return (Host *)pass;
}

/* Handles, errors and services (run.c) */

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

const char *host_option(Host *h, const char *name);
void host_report(Host *h, uint32_t level, Id at, const char *format, va_list arguments)
    PRINTF_LIKE(4, 0);
void *host_allocate(Host *h, size_t size);
bool host_has_extension(Host *h, const char *name);
const Id *host_annotations(Host *h, Id target);
bool host_run_builtin(Host *h, const char *flag);

/* Checking what a plugin has left (settle.c) */

/* Resolves operands, mends what may be mended and validates, unless nothing was edited. */
void host_settle(Host *h);

/* Fails unless the block ends in a terminator, and names only blocks of its own function. */
void host_check_block(Host *h, Id block);

/* Queries (query.c) */

bool query_failed(spk_pass *pass);
Id query_first(spk_pass *pass, Id container);
Id query_last(spk_pass *pass, Id container);
Id query_first_parameter(spk_pass *pass, Id function);
Id query_next(spk_pass *pass, Id id);
Id query_previous(spk_pass *pass, Id id);
Id query_parent(spk_pass *pass, Id id);
Id query_function_of(spk_pass *pass, Id id);
uint32_t query_id_bound(spk_pass *pass);
bool query_exists(spk_pass *pass, Id id);
uint32_t query_opcode(spk_pass *pass, Id id);
uint32_t query_glsl_opcode(spk_pass *pass, Id id);
uint32_t query_traits(spk_pass *pass, Id id);
Id query_type(spk_pass *pass, Id id);
uint32_t query_operand_count(spk_pass *pass, Id id);
uint32_t query_operand(spk_pass *pass, Id id, uint32_t index);
const uint32_t *query_operands(spk_pass *pass, Id id);
bool query_operand_is_id(spk_pass *pass, Id id, uint32_t index);
const char *query_string(spk_pass *pass, Id id, uint32_t index);
const char *query_source(spk_pass *pass, Id id, uint32_t *line, uint32_t *column);
Id query_pointee_type(spk_pass *pass, Id type);
Id query_element_type(spk_pass *pass, Id type, uint32_t index);
uint32_t query_element_count(spk_pass *pass, Id type);
Id query_scalar_type(spk_pass *pass, Id type);
bool query_constant_value(spk_pass *pass, Id id, uint64_t *bits);
const char *query_name(spk_pass *pass, Id target, uint32_t member);
Id query_decoration(spk_pass *pass, Id target, uint32_t member, uint32_t kind, uint32_t *value);
bool query_has_capability(spk_pass *pass, uint32_t capability);
Id query_execution_mode(spk_pass *pass, Id function, uint32_t mode);

/* Uses (uses.c). New instructions are found unprompted; other edits must call these. */

void live_uses_drop_user(Host *h, Id user); /* before it is rewritten or erased */
void live_uses_add_user(Host *h, Id user);  /* after it was rewritten */
void live_uses_assign(Host *h, Id user, uint32_t operand, Id value); /* also makes the change */
void live_uses_hand_over(Host *h, Id from, Id to);                   /* before ir_replace */
bool live_uses_debug_needs(Host *h, Id id);
void live_uses_reset(Host *h);

uint32_t host_use_count(Host *h, Id id);
bool host_next_use(Host *h, Id id, spk_use *use);

/* Control flow and calls (flow.c) */

void flow_invalidate(Host *h, Id function);
void flow_reset(Host *h);
void flow_note_placed(Host *h, Id id); /* after an instruction was put into a block */
void flow_note_split(Host *h, Id head, Id tail);
void flow_note_arm(Host *h, Id head, Id arm);

const Id *host_successors(Host *h, Id block);
const Id *host_predecessors(Host *h, Id block);
const Id *host_callees(Host *h, Id function);
const Id *host_callers(Host *h, Id function);
const Id *host_reached_functions(Host *h, Id function);
bool host_is_reachable(Host *h, Id id);
bool host_dominates(Host *h, Id a, Id b);
Id host_immediate_dominator(Host *h, Id id);
Id host_loop(Host *h, Id id);
Id host_outer_loop(Host *h, Id id);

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

/* Updates what depends on an instruction that was placed or changed, or is about to leave. */
void host_note_edit(Host *h, Id id);

Id host_build(Host *h, Id where, uint32_t op, Id type, const uint32_t *operands, size_t count);
Id host_build_glsl(Host *h, Id where, uint32_t op, Id type, const Id *arguments, size_t count);
Id host_declare(Host *h, uint32_t op, Id type, const uint32_t *operands, size_t count);
Id host_constant(Host *h, Id type, uint64_t bits);
Id host_add_function(Host *h, Id function_type, uint32_t control);
Id host_add_block(Host *h, Id where);
Id host_add_string(Host *h, const char *text);
void host_add_capability(Host *h, uint32_t capability);
void host_add_extension(Host *h, const char *name);
Id host_add_import(Host *h, const char *name);
void host_add_to_interface(Host *h, Id entry_point, Id variable);
void host_decorate(Host *h, Id target, uint32_t member, uint32_t kind, const uint32_t *values,
                   size_t count);
void host_set_name(Host *h, Id target, uint32_t member, const char *name);

/* `head` followed by the plugin's `tail`, in memory that lasts until the call returns. */
WordVec host_join_words(Host *h, const uint32_t *head, uint32_t head_count, const uint32_t *tail,
                        size_t tail_count);

/* Editing (edit.c, split.c) */

void host_set_operand(Host *h, Id id, uint32_t index, uint32_t word);
void host_append_operands(Host *h, Id id, const uint32_t *operands, size_t count);
void host_rewrite(Host *h, Id id, uint32_t op, Id type, const uint32_t *operands, size_t count);
void host_copy_source(Host *h, Id id, Id from);
void host_move(Host *h, Id id, Id where);
void host_replace_uses(Host *h, Id id, Id replacement);
void host_replace(Host *h, Id id, Id replacement);
void host_erase(Host *h, Id id);
Id host_split_block(Host *h, Id at);
void host_add_if(Host *h, Id at, Id condition, bool with_else, spk_if *made);
Id host_add_phi(Host *h, const spk_if *made, Id then_value, Id else_value);

#endif
