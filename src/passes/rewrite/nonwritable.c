/* --nonwritable-propagation. DXC marks each member of a read-only buffer NonWritable and not the
 * buffer, while VK_EXT_descriptor_heap reads the variable. This moves the decoration there.
 *
 * It uses nothing but the public plugin interface, which keeps that interface honest. */
#include "spvkit/plugin.h"

enum {
    OpTypeArray = 28,
    OpTypeRuntimeArray = 29,
    OpTypeStruct = 30,
    OpTypePointer = 32,
    OpFunctionParameter = 55,
    OpFunctionCall = 57,
    OpVariable = 59,
    OpLoad = 61,
    OpStore = 62,
    OpCopyMemory = 63,
    OpCopyMemorySized = 64,
    OpAccessChain = 65,
    OpInBoundsAccessChain = 66,
    OpPtrAccessChain = 67,
    OpInBoundsPtrAccessChain = 70,
    OpMemberDecorate = 72,
    OpCompositeConstruct = 80,
    OpCompositeInsert = 82,
    OpCopyObject = 83,
    OpBitcast = 124,
    OpSelect = 169,
    OpAtomicLoad = 227,
    OpPhi = 245,
    OpReturnValue = 254,
    OpTypeUntypedPointerKHR = 4417,
    OpUntypedVariableKHR = 4418,
    OpUntypedAccessChainKHR = 4419,
    OpUntypedInBoundsAccessChainKHR = 4420,
    OpUntypedPtrAccessChainKHR = 4423,
    OpUntypedInBoundsPtrAccessChainKHR = 4424,
    OpUntypedArrayLengthKHR = 4425,
    OpUntypedPrefetchKHR = 4426,
    OpCooperativeMatrixLoadKHR = 4457,
    OpBufferPointerEXT = 5119,

    StorageClassUniform = 2,
    StorageClassStorageBuffer = 12,

    DecorationBlock = 2,
    DecorationBufferBlock = 3,
    DecorationNonWritable = 24,
    DecorationLinkageAttributes = 41
};

/* What is known about an id. */
enum {
    WRITTEN = 1 << 0,   /* a pointer that is written through; a pointer type, once loaded and so */
    PROMOTED = 1 << 1,  /* a variable that has the decoration now */
    EXAMINED = 1 << 2,  /* a struct that has been looked at */
    READ_ONLY = 1 << 3, /* a struct whose members say so */
    SETTLED = 1 << 4    /* a struct whose member decorations have been dealt with */
};

typedef struct Propagation {
    spk_pass *pass;
    bool strict, arrays;
    uint8_t *facts;  /* by id */
    spk_id *pending; /* written pointers whose sources have yet to be marked */
    uint32_t pending_count;
} Propagation;

static bool is_variable(uint32_t opcode)
{
    return opcode == OpVariable || opcode == OpUntypedVariableKHR;
}

static bool is_array(uint32_t opcode)
{
    return opcode == OpTypeArray || opcode == OpTypeRuntimeArray;
}

static bool is_untyped_chain(uint32_t opcode)
{
    return opcode == OpUntypedAccessChainKHR || opcode == OpUntypedInBoundsAccessChainKHR ||
           opcode == OpUntypedPtrAccessChainKHR || opcode == OpUntypedInBoundsPtrAccessChainKHR;
}

/* Whether the result points into what a pointer among the operands does. */
static bool derives_pointer(uint32_t opcode)
{
    return (opcode >= OpAccessChain && opcode <= OpPtrAccessChain) || is_untyped_chain(opcode) ||
           opcode == OpInBoundsPtrAccessChain || opcode == OpCopyObject || opcode == OpBitcast ||
           opcode == OpSelect || opcode == OpPhi;
}

static bool is_buffer_pointer_type(spk_pass *pass, spk_id type)
{
    uint32_t opcode = pass->opcode(pass, type), storage = pass->operand(pass, type, 0);
    return (opcode == OpTypePointer || opcode == OpTypeUntypedPointerKHR) &&
           (storage == StorageClassUniform || storage == StorageClassStorageBuffer);
}

/* Finding the variables that are written. Each write is traced back to its sources. A pointer
 * that passed through memory or a return, as before legalization, is traced by its type. */

static void mark_written(Propagation *p, spk_id id)
{
    if (p->facts[id] & WRITTEN)
        return;
    p->facts[id] |= WRITTEN;
    p->pending[p->pending_count++] = id;
}

static bool stores_pointer(spk_pass *pass, spk_use use)
{
    uint32_t opcode = pass->opcode(pass, use.user);
    return (opcode == OpStore && use.operand == 1) || opcode == OpCompositeConstruct ||
           opcode == OpCompositeInsert || opcode == OpReturnValue || is_variable(opcode);
}

static bool may_write(spk_pass *pass, spk_use use)
{
    uint32_t opcode = pass->opcode(pass, use.user), traits = pass->traits(pass, use.user);
    if (!pass->function_of(pass, use.user))
        return false;
    switch (opcode) {
    case OpLoad:
    case OpAtomicLoad:
    case OpCooperativeMatrixLoadKHR:
    case OpUntypedPrefetchKHR: return false;
    case OpCopyMemory:
    case OpCopyMemorySized: return use.operand == 0;
    case OpFunctionCall: return !pass->first(pass, pass->operand(pass, use.user, 0));
    default:
        return !(traits & SPK_IS_REMOVABLE) && !derives_pointer(opcode) &&
               !stores_pointer(pass, use);
    }
}

static void mark_arguments(Propagation *p, spk_id parameter)
{
    spk_pass *pass = p->pass;
    uint32_t index = 0;
    for (spk_id id = parameter; id; id = pass->previous(pass, id))
        index++;
    SPK_FOREACH_USE(pass, pass->parent(pass, parameter), use)
        if (pass->opcode(pass, use.user) == OpFunctionCall && use.operand == 0)
            mark_written(p, pass->operand(pass, use.user, index));
}

static void mark_stored_pointers(Propagation *p, spk_id type)
{
    spk_pass *pass = p->pass;
    SPK_FOREACH_USE(pass, type, value)
        if (value.operand == SPK_RESULT_TYPE)
            SPK_FOREACH_USE(pass, value.user, use)
                if (stores_pointer(pass, use))
                    mark_written(p, value.user);
}

static void mark_sources(Propagation *p, spk_id id)
{
    spk_pass *pass = p->pass;
    uint32_t opcode = pass->opcode(pass, id);
    if (pass->traits(pass, id) & SPK_IS_TYPE) {
        mark_stored_pointers(p, id);
    } else if (opcode == OpFunctionParameter) {
        mark_arguments(p, id);
    } else if (derives_pointer(opcode)) {
        for (uint32_t i = 0; i < pass->operand_count(pass, id); i++) {
            spk_id operand = pass->operand(pass, id, i);
            if (is_buffer_pointer_type(pass, pass->type(pass, operand)))
                mark_written(p, operand);
        }
    } else if (!is_variable(opcode) && opcode != OpBufferPointerEXT) {
        mark_written(p, pass->type(pass, id));
    }
}

static void find_writes(Propagation *p)
{
    spk_pass *pass = p->pass;
    SPK_FOREACH(pass, SPK_GLOBALS, type) {
        if (!is_buffer_pointer_type(pass, type))
            continue;
        SPK_FOREACH_USE(pass, type, pointer) {
            if (pointer.operand != SPK_RESULT_TYPE)
                continue;
            if (pass->traits(pass, pointer.user) & SPK_IS_FROZEN)
                mark_written(p, pointer.user);
            SPK_FOREACH_USE(pass, pointer.user, use)
                if (may_write(pass, use))
                    mark_written(p, pointer.user);
        }
    }
    while (p->pending_count)
        mark_sources(p, p->pending[--p->pending_count]);
}

/* Choosing the variables */

static bool is_member_nonwritable(spk_pass *pass, spk_id annotation)
{
    return pass->opcode(pass, annotation) == OpMemberDecorate &&
           pass->operand(pass, annotation, 2) == DecorationNonWritable;
}

static bool members_are_nonwritable(const Propagation *p, spk_id type)
{
    spk_pass *pass = p->pass;
    uint32_t count = pass->operand_count(pass, type);
    bool *decorated = pass->allocate(pass, count), any = false;
    if (!decorated)
        return false;
    for (const spk_id *annotation = pass->annotations(pass, type); *annotation; annotation++) {
        uint32_t member = pass->operand(pass, *annotation, 1);
        if (is_member_nonwritable(pass, *annotation) && member < count)
            any = decorated[member] = true;
    }
    for (uint32_t i = 0; i < count; i++) {
        bool is_struct = pass->opcode(pass, pass->operand(pass, type, i)) == OpTypeStruct;
        if (!decorated[i] && (p->strict || !is_struct))
            return false;
    }
    return any;
}

static bool is_read_only_block(Propagation *p, spk_id type)
{
    spk_pass *pass = p->pass;
    if (!(p->facts[type] & EXAMINED) && pass->opcode(pass, type) == OpTypeStruct) {
        bool is_block = pass->decoration(pass, type, SPK_NO_MEMBER, DecorationBlock, NULL) ||
                        pass->decoration(pass, type, SPK_NO_MEMBER, DecorationBufferBlock, NULL);
        p->facts[type] |= EXAMINED | (is_block && members_are_nonwritable(p, type) ? READ_ONLY : 0);
    }
    return p->facts[type] & READ_ONLY;
}

/* The struct of a buffer variable whose members are all NonWritable, or zero. */
static spk_id read_only_struct(Propagation *p, spk_id variable)
{
    spk_pass *pass = p->pass;
    uint32_t opcode = pass->opcode(pass, variable);
    if (!is_variable(opcode) || !is_buffer_pointer_type(pass, pass->type(pass, variable)))
        return 0;
    spk_id type = opcode == OpVariable ? pass->pointee_type(pass, pass->type(pass, variable))
                                       : pass->operand(pass, variable, 1);
    if (p->arrays && is_array(pass->opcode(pass, type)))
        type = pass->element_type(pass, type, 0);
    bool is_buffer = pass->operand(pass, variable, 0) == StorageClassUniform ||
                     (type && pass->decoration(pass, type, SPK_NO_MEMBER, DecorationBlock, NULL));
    return is_buffer && is_read_only_block(p, type) ? type : 0;
}

static void promote(Propagation *p, spk_id variable)
{
    spk_pass *pass = p->pass;
    if (p->facts[variable] & WRITTEN) {
        const char *name = pass->name(pass, variable, SPK_NO_MEMBER);
        bool named = name && *name;
        pass->report(pass, SPK_REPORT_WARNING, variable,
                     "the members of the buffer%s%s%s are NonWritable but the module may write to "
                     "it, so it is not promoted",
                     named ? " '" : "", named ? name : "", named ? "'" : "");
        return;
    }
    pass->decorate(pass, variable, SPK_NO_MEMBER, DecorationNonWritable, NULL, 0);
    p->facts[variable] |= PROMOTED;
}

/* Deciding whether anything but promoted variables has the struct */

static bool pointers_lead_elsewhere(const Propagation *p, spk_id pointer_type)
{
    spk_pass *pass = p->pass;
    SPK_FOREACH_USE(pass, pointer_type, use) {
        uint32_t opcode = pass->opcode(pass, use.user);
        if (!is_buffer_pointer_type(pass, pointer_type))
            return true;
        if (use.operand != SPK_RESULT_TYPE)
            continue;
        bool is_linked = opcode == OpFunctionParameter &&
                         pass->decoration(pass, pass->parent(pass, use.user), SPK_NO_MEMBER,
                                          DecorationLinkageAttributes, NULL);
        if (is_linked || opcode == OpBufferPointerEXT || opcode == OpBitcast ||
            (opcode == OpVariable && !(p->facts[use.user] & PROMOTED)))
            return true;
    }
    return false;
}

/* An untyped access names the type itself, whatever its base points at. */
static bool has_promoted_base(const Propagation *p, spk_id access)
{
    enum {
        LONGEST_CHAIN = 16
    };
    spk_pass *pass = p->pass;
    spk_id base = pass->operand(pass, access, 1);
    for (int i = 0; i < LONGEST_CHAIN && is_untyped_chain(pass->opcode(pass, base)); i++)
        base = pass->operand(pass, base, 1);
    return p->facts[base] & PROMOTED;
}

static bool is_shared(const Propagation *p, spk_id type)
{
    spk_pass *pass = p->pass;
    if (pass->traits(pass, type) & SPK_IS_FROZEN)
        return true;
    bool in_array = is_array(pass->opcode(pass, type));
    SPK_FOREACH_USE(pass, type, use) {
        uint32_t opcode = pass->opcode(pass, use.user);
        bool shares = opcode == OpTypeStruct;
        if (is_array(opcode))
            shares = in_array || is_shared(p, use.user);
        else if (opcode == OpTypePointer)
            shares = pointers_lead_elsewhere(p, use.user);
        else if (opcode == OpUntypedVariableKHR)
            shares = !(p->facts[use.user] & PROMOTED);
        else if (is_untyped_chain(opcode) || opcode == OpUntypedArrayLengthKHR)
            shares = !has_promoted_base(p, use.user);
        if (shares)
            return true;
    }
    return false;
}

static void remove_member_decorations(Propagation *p, spk_id type)
{
    spk_pass *pass = p->pass;
    if (p->facts[type] & SETTLED)
        return;
    p->facts[type] |= SETTLED;
    if (is_shared(p, type))
        return;
    for (const spk_id *annotation = pass->annotations(pass, type); *annotation; annotation++)
        if (is_member_nonwritable(pass, *annotation))
            pass->erase(pass, *annotation);
}

static void propagate(spk_pass *pass)
{
    size_t bound = pass->id_bound(pass);
    Propagation p = {pass,
                     pass->option(pass, "strict") != NULL,
                     pass->option(pass, "arrays") != NULL,
                     pass->allocate(pass, bound),
                     pass->allocate(pass, bound * sizeof(spk_id)),
                     0};
    if (pass->failed(pass))
        return;
    find_writes(&p);
    SPK_FOREACH(pass, SPK_GLOBALS, id)
        if (read_only_struct(&p, id))
            promote(&p, id);
    SPK_FOREACH(pass, SPK_GLOBALS, id)
        if (p.facts[id] & PROMOTED)
            remove_member_decorations(&p, read_only_struct(&p, id));
}

const spk_plugin *builtin_plugin(const spk_host *host)
{
    static const spk_option options[] = {
        {"strict", NULL, "Members that are structs must be NonWritable too"},
        {"arrays", NULL, "Also promote arrays of buffers"},
        {0},
    };
    static const spk_pass_info pass = {
        .size = sizeof pass,
        .name = "nonwritable-propagation",
        .help = "Move NonWritable from all members of a buffer to its variable",
        .run = propagate,
        .options = options,
    };
    static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "spvkit", NULL, &pass, 1};
    (void)host;
    return &plugin;
}
