/* Skips a store to a storage buffer if one of its array indices is out of bounds:
 *
 *     data[i] = x;    becomes    if (uint(i) < data.length()) data[i] = x;
 *
 * With the option `atomics` it also guards atomic operations, which then give zero. It follows
 * access chains back to a variable or a parameter, and does not check the index of a descriptor. */
#include <spvkit/plugin.h>
#include <spvkit/spirv.h>

enum {
    MOST_INDICES = 255
};

/* A pointer as one access chain: the base, then the indices. */
typedef struct Access {
    spk_pass *pass;
    spk_id at, pointer;
    uint32_t storage;
    spk_id words[1 + MOST_INDICES], *chain;
    uint32_t count;
} Access;

static bool flatten(Access *a)
{
    spk_pass *pass = a->pass;
    spk_id base = a->pointer;
    a->chain = a->words + 1 + MOST_INDICES;
    while (pass->opcode(pass, base) == SPK_OpAccessChain ||
           pass->opcode(pass, base) == SPK_OpInBoundsAccessChain) {
        for (uint32_t i = pass->operand_count(pass, base); i-- > 1; a->count++) {
            if (a->count == MOST_INDICES)
                return false;
            *--a->chain = pass->operand(pass, base, i);
        }
        base = pass->operand(pass, base, 0);
    }
    *--a->chain = base;
    a->count++;
    return true;
}

static spk_id uint_type(spk_pass *pass, uint32_t width)
{
    return pass->declare(pass, SPK_OpTypeInt, 0, SPK_WORDS(width, 0));
}

static bool is_block(spk_pass *pass, spk_id type)
{
    return pass->decoration(pass, type, SPK_NO_MEMBER, SPK_DecorationBlock, NULL) ||
           pass->decoration(pass, type, SPK_NO_MEMBER, SPK_DecorationBufferBlock, NULL);
}

/* The length of the array that ends `block`, to which the first `count` words of the chain lead. */
static spk_id runtime_length(const Access *a, spk_id block, uint32_t count)
{
    spk_pass *pass = a->pass;
    spk_id buffer = a->chain[0];
    if (count > 1) {
        spk_id type = pass->declare(pass, SPK_OpTypePointer, 0, SPK_WORDS(a->storage, block));
        buffer = pass->build(pass, a->at, SPK_OpAccessChain, type, a->chain, count);
        if (pass->decoration(pass, a->pointer, SPK_NO_MEMBER, SPK_DecorationNonUniform, NULL))
            pass->decorate(pass, buffer, SPK_NO_MEMBER, SPK_DecorationNonUniform, NULL, 0);
    }
    uint32_t member = pass->element_count(pass, block) - 1;
    return pass->build(pass, a->at, SPK_OpArrayLength, uint_type(pass, 32),
                       SPK_WORDS(buffer, member));
}

static uint32_t width_of(spk_pass *pass, spk_id value)
{
    return pass->operand(pass, pass->type(pass, value), 0);
}

/* A negative index is a huge one to an unsigned comparison. */
static spk_id is_below(const Access *a, spk_id index, spk_id length)
{
    spk_pass *pass = a->pass;
    uint32_t index_width = width_of(pass, index), length_width = width_of(pass, length);
    if (index_width < length_width)
        index = pass->build(pass, a->at, SPK_OpSConvert, uint_type(pass, length_width), &index, 1);
    else if (index_width > length_width)
        length = pass->build(pass, a->at, SPK_OpUConvert, uint_type(pass, index_width), &length, 1);
    spk_id boolean = pass->declare(pass, SPK_OpTypeBool, 0, NULL, 0);
    return pass->build(pass, a->at, SPK_OpULessThan, boolean, SPK_WORDS(index, length));
}

/* Builds the test that all indices are in bounds. Zero if there is nothing to test. */
static spk_id build_condition(const Access *a)
{
    spk_pass *pass = a->pass;
    spk_id type = pass->pointee_type(pass, pass->type(pass, a->chain[0])), outer = 0, condition = 0;
    for (uint32_t i = 1; i < a->count; i++) {
        uint64_t index = 0;
        bool is_constant = pass->constant_value(pass, a->chain[i], &index);
        uint32_t opcode = pass->opcode(pass, type);
        spk_id element = pass->element_type(pass, type, (uint32_t)index), length = 0;
        if (opcode == SPK_OpTypeRuntimeArray && pass->opcode(pass, outer) == SPK_OpTypeStruct)
            length = runtime_length(a, outer, i - 1);
        else if (opcode == SPK_OpTypeArray && !is_block(pass, element) &&
                 !(is_constant && index < pass->element_count(pass, type)))
            length = pass->operand(pass, type, 1);
        if (length) {
            spk_id test = is_below(a, a->chain[i], length);
            condition = condition ? pass->build(pass, a->at, SPK_OpLogicalAnd,
                                                pass->type(pass, test), SPK_WORDS(condition, test))
                                  : test;
        }
        outer = type;
        type = element;
    }
    return condition;
}

static void guard(spk_pass *pass, spk_id write)
{
    Access access = {.pass = pass, .at = write, .pointer = pass->operand(pass, write, 0)};
    access.storage = pass->operand(pass, pass->type(pass, access.pointer), 0);
    if (access.storage != SPK_StorageClassStorageBuffer &&
        access.storage != SPK_StorageClassUniform)
        return;
    if (!flatten(&access)) {
        pass->report(pass, SPK_REPORT_ERROR, write, "too many indices to check");
        return;
    }
    spk_id condition = build_condition(&access);
    if (!condition)
        return;

    spk_if branch;
    pass->add_if(pass, write, condition, false, &branch);
    pass->move(pass, write, branch.then_exit);
    if (pass->use_count(pass, write)) {
        spk_id zero = pass->constant(pass, pass->type(pass, write), 0);
        pass->replace_uses(pass, write, pass->add_phi(pass, &branch, write, zero));
    }
}

static void run(spk_pass *pass)
{
    bool atomics = pass->option(pass, "atomics") != NULL;
    SPK_FOREACH(pass, SPK_FUNCTIONS, function) {
        SPK_FOREACH(pass, function, block) {
            /* Backwards, so that each split has little to move. */
            SPK_FOREACH_REVERSE(pass, block, id) {
                uint32_t opcode = pass->opcode(pass, id);
                if (opcode == SPK_OpStore ||
                    (atomics && opcode >= SPK_OpAtomicStore && opcode <= SPK_OpAtomicXor))
                    guard(pass, id);
            }
        }
    }
}

SPK_PLUGIN_ENTRY(bounds_check_plugin)
{
    static const spk_option options[] = {
        {"atomics", NULL, "Also guard integer atomics that write, which then give zero"},
        {0},
    };
    static const spk_pass_info pass = {
        .size = sizeof pass,
        .name = "bounds-check",
        .help = "Skip stores that are outside their buffer's array",
        .run = run,
        .options = options,
    };
    static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "bounds-check",
                                      "1.0",         &pass,          1};
    (void)host;
    return &plugin;
}
