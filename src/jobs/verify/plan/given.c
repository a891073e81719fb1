#include "jobs/verify/plan/given.h"

#include "analysis/layout.h"
#include "base/spelling.h"
#include "ir/ir.h"
#include "spirv/literals.h"

/* A part of a buffer. */
typedef struct Place {
    const Module *m;
    BufferName buffer;
    uint32_t descriptor_count; /* zero for a runtime array */
    Id variable, type;
    MemberLayout member;
    uint64_t offset;
} Place;

typedef struct Resolver {
    Context *context;
    Arena *arena;
    VEC(Place) blocks;
    const char *name; /* that is being resolved */
    GivenBytesVec found;
} Resolver;

static NORETURN void refuse(const Resolver *r, const char *reason)
{
    fail(r->context, SPK_INVALID_ARGUMENT, "cannot set '%s': %s", r->name, reason);
}

static void list_blocks(Resolver *r, const Module *m)
{
    ir_foreach(m, SECTION_GLOBALS, id) {
        Place block = {.m = m, .variable = id, .buffer.descriptor = EACH_DESCRIPTOR};
        Descriptor descriptor;
        if (op_is_variable(ir_op(m, id)) && ir_storage_of(m, id) == StorageClassPushConstant) {
            block.buffer.is_push_constants = true;
            block.descriptor_count = 1;
            block.type = variable_data_type(m, id);
        } else if (descriptor_view(m, id, &descriptor)) {
            block.buffer.set = descriptor.set;
            block.buffer.binding = descriptor.binding;
            block.descriptor_count = descriptor.count;
            block.type = descriptor.type;
        }
        if (ir_op(m, block.type) == OpTypeStruct)
            vec_push(r->arena, &r->blocks, block);
    }
}

/* Takes one name off the front of the text. */
static const char *take_word(const Resolver *r, const char **text)
{
    size_t length = strcspn(*text, ".[+");
    *text += length;
    return arena_string(r->arena, *text - length, length);
}

static bool is_named(const Module *m, Id id, uint32_t member, const char *word)
{
    const char *name = ir_name(m, id, member);
    return name && *name && strcmp(name, word) == 0;
}

const char *buffer_address(Arena *arena, BufferName buffer)
{
    if (buffer.is_push_constants)
        return "push";
    if (buffer.descriptor == EACH_DESCRIPTOR)
        return arena_printf(arena, "%u:%u", buffer.set, buffer.binding);
    return arena_printf(arena, "%u:%u[%u]", buffer.set, buffer.binding, buffer.descriptor);
}

static bool names_block(const Resolver *r, const Place *block, const char *word)
{
    const char *address = buffer_address(r->arena, block->buffer);
    return strcmp(word, address) == 0 || is_named(block->m, block->variable, IR_NO_MEMBER, word) ||
           is_named(block->m, block->type, IR_NO_MEMBER, word);
}

/* IR_NO_MEMBER if there is none. */
static uint32_t find_member(const Place *place, const char *word)
{
    for (uint32_t i = 0; i < ir_inst(place->m, place->type)->count; i++)
        if (is_named(place->m, place->type, i, word))
            return i;
    return IR_NO_MEMBER;
}

static void consider(Spelling *spelling, const char *name)
{
    if (name && *name)
        spelling_consider(spelling, name);
}

static void consider_members(Spelling *spelling, const Place *place)
{
    for (uint32_t i = 0; i < ir_inst(place->m, place->type)->count; i++)
        consider(spelling, ir_name(place->m, place->type, i));
}

static NORETURN void refuse_word(const Resolver *r, const char *what, const Spelling *spelling)
{
    const char *advice =
        spelling->best ? arena_printf(r->arena, "; did you mean '%s'?", spelling->best) : "";
    refuse(r, arena_printf(r->arena, "there is no %s '%s'%s", what, spelling->word, advice));
}

/* The buffer that has this name, or else the one with a member of this name. */
static const Place *find_block(const Resolver *r, const char *word, bool by_member)
{
    const Place *found = NULL;
    vec_foreach(const Place, block, &r->blocks) {
        if (by_member ? find_member(block, word) == IR_NO_MEMBER : !names_block(r, block, word))
            continue;
        if (found && !given_is_for(&(GivenBytes){.buffer = found->buffer}, block->buffer))
            refuse(r, by_member
                          ? "several buffers have such a member; name one, as in BUFFER.MEMBER"
                          : "several buffers have that name; use SET:BINDING");
        found = found ? found : block;
    }
    return found;
}

static uint32_t take_index(const Resolver *r, const char **text, uint32_t count)
{
    uint64_t index;
    const char *end = numeral_scan_unsigned(*text + 1, INT32_MAX - 1, &index);
    if (!end || *end != ']')
        refuse(r, "an index is a number in brackets");
    if (count && index >= count)
        refuse(r, arena_printf(r->arena, "the index %u is not below %u", (uint32_t)index, count));
    *text = end + 1;
    return (uint32_t)index;
}

/* Leaves `*text` at what follows the buffer's name, if it starts with one. */
static Place take_block(const Resolver *r, const char **text, bool members_count)
{
    const char *rest = *text, *word = take_word(r, &rest);
    const Place *block = find_block(r, word, false);
    if (block) {
        Place place = *block;
        if (*rest == '[')
            place.buffer.descriptor = take_index(r, &rest, place.descriptor_count);
        *text = rest;
        return place;
    }
    block = members_count ? find_block(r, word, true) : NULL;
    if (block) {
        *text = arena_printf(r->arena, ".%s", *text);
        return *block;
    }
    Spelling spelling = spelling_start(word, strlen(word));
    vec_foreach(const Place, other, &r->blocks) {
        consider(&spelling, ir_name(other->m, other->variable, IR_NO_MEMBER));
        consider(&spelling, ir_name(other->m, other->type, IR_NO_MEMBER));
        if (members_count)
            consider_members(&spelling, other);
    }
    refuse_word(r, members_count ? "buffer or member" : "buffer", &spelling);
}

/* Zero for a scalar, and UINT32_MAX for a runtime array. */
static uint32_t part_count(const Place *place)
{
    return ir_op(place->m, place->type) == OpTypeRuntimeArray
               ? UINT32_MAX
               : type_default_length(place->m, place->type);
}

/* A column of a row-major matrix keeps the matrix's layout, which tells how far its numbers are
 * apart. */
static Place enter(const Resolver *r, Place place, uint32_t index)
{
    const Module *m = place.m;
    uint64_t size = ir_scalar_width(m, place.type) / 8, stride = place.member.matrix_stride;
    switch (ir_op(m, place.type)) {
    case OpTypeStruct:
        place.member = layout_members(m, place.type, r->arena)[index];
        place.offset += place.member.offset;
        break;
    case OpTypeMatrix: place.offset += index * (place.member.row_major ? size : stride); break;
    case OpTypeVector:
        place.offset += index * (place.member.row_major && stride ? stride : size);
        break;
    default: place.offset += (uint64_t)index * layout_array_stride(m, place.type);
    }
    place.type = ir_element_type(m, place.type, index);
    return place;
}

static uint32_t take_member(const Resolver *r, const char **text, const Place *place)
{
    static const char lanes[] = "xyzw";
    const char *word = take_word(r, text), *lane = strlen(word) == 1 ? strchr(lanes, *word) : NULL;
    Spelling spelling = spelling_start(word, strlen(word));
    uint64_t index;
    if (ir_op(place->m, place->type) == OpTypeVector && lane && lane - lanes < part_count(place))
        return (uint32_t)(lane - lanes);
    if (ir_op(place->m, place->type) == OpTypeStruct) {
        const char *end = numeral_scan_unsigned(word, UINT32_MAX, &index);
        if (!end || *end)
            index = find_member(place, word);
        if (index < part_count(place))
            return (uint32_t)index;
        consider_members(&spelling, place);
    }
    refuse_word(r, "member", &spelling);
}

static Place follow_path(const Resolver *r, const char *text, Place place)
{
    while (*text) {
        bool is_struct = ir_op(place.m, place.type) == OpTypeStruct;
        if (*text == '[' && (is_struct || !part_count(&place)))
            refuse(r, "only an array, a matrix or a vector takes an index");
        if (*text != '[' && *text++ != '.')
            refuse(r, "an offset follows a buffer's name, as in push+16");
        uint32_t index = text[-1] == '.' ? take_member(r, &text, &place)
                                         : take_index(r, &text, part_count(&place));
        place = enter(r, place, index);
    }
    return place;
}

/* Values that are being laid into the numbers of a place, in the order of its type. */
typedef struct Filling {
    const char *values; /* those that are left; NULL after the last */
    bool has_started;
    uint64_t start; /* the offset of the first */
} Filling;

static void fill_number(Resolver *r, Filling *f, const Place *place)
{
    f->has_started |= place->offset == f->start;
    if (!f->has_started)
        return;
    const Inst *type = ir_inst(place->m, place->type);
    LiteralType literal = literal_type(type->op, type->args, type->count);
    size_t length = strcspn(f->values, ",");
    const char *word = arena_string(r->arena, f->values, length);
    /* A boolean in a buffer is an integer. */
    const char *number = !strcmp(word, "true") ? "1" : !strcmp(word, "false") ? "0" : word;
    uint64_t *bits = arena_zeroed(r->arena, uint64_t, 1);
    if (literal.kind == LITERAL_NONE || place->offset > UINT32_MAX)
        refuse(r, "no number lies there");
    if (literal_parse(number, strlen(number), literal, bits) != NUMERAL_OK)
        refuse(r, arena_printf(r->arena, "it takes %s, not '%s'",
                               literal_type_name(r->arena, literal), word));
    GivenBytes given = {
        r->name, place->buffer, (uint32_t)place->offset, literal.width / 8u, (const uint8_t *)bits,
        false};
    vec_push(r->arena, &r->found, given);
    f->values = f->values[length] ? f->values + length + 1 : NULL;
}

static void fill(Resolver *r, Filling *f, const Place *place)
{
    uint32_t count = part_count(place), first = 0;
    uint32_t stride =
        type_is_array(place->m, place->type) ? layout_array_stride(place->m, place->type) : 0;
    if (!count && ir_op(place->m, place->type) != OpTypeStruct)
        fill_number(r, f, place);
    if (stride && !f->has_started && f->start > place->offset)
        first = (uint32_t)MIN((f->start - place->offset) / stride, count);
    for (uint32_t i = first; i < count && f->values; i++) {
        Place part = enter(r, *place, i);
        const char *before = f->values;
        fill(r, f, &part);
        if (f->values == before && type_is_array(place->m, place->type))
            return; /* nor will any later element take one */
    }
}

static void resolve_value(Resolver *r, const spk_given *given)
{
    const char *text = given->name;
    Place place = take_block(r, &text, true);
    Filling filling = {.values = arena_string(r->arena, given->data, given->size)};
    if (*text == '+') {
        if (numeral_parse_integer(text + 1, strlen(text + 1), 32, false, &filling.start) !=
            NUMERAL_OK)
            refuse(r, "an offset is a number of bytes");
    } else {
        place = follow_path(r, text, place);
        filling.has_started = true;
    }
    fill(r, &filling, &place);
    if (!filling.has_started)
        refuse(r, "no number starts at that offset");
    if (filling.values)
        refuse(r, "there are more values than it has numbers");
}

static void resolve_buffer(Resolver *r, const spk_given *given)
{
    const char *text = given->name;
    Place place = take_block(r, &text, false);
    if (*text)
        refuse(r, "only a whole buffer can come from a file");
    GivenBytes whole = {r->name, place.buffer, 0, (uint32_t)given->size, given->data, true};
    vec_push(r->arena, &r->found, whole);
}

GivenBytesVec given_resolve(Context *context, const Request *request, const Side sides[SIDE_COUNT])
{
    Resolver r = {.context = context, .arena = &context->arena};
    for (uint32_t i = 0; i < SIDE_COUNT * RUNNABLE_KINDS && request->given.count; i++) {
        const Stage *stage = sides[i / RUNNABLE_KINDS].stages[i % RUNNABLE_KINDS];
        if (stage)
            list_blocks(&r, stage->m);
    }
    vec_foreach(const spk_given, given, &request->given) {
        r.name = given->name;
        if (given->kind == SPK_GIVEN_BUFFER)
            resolve_buffer(&r, given);
    }
    vec_foreach(const spk_given, given, &request->given) {
        r.name = given->name;
        if (given->kind == SPK_GIVEN_VALUE)
            resolve_value(&r, given);
    }
    return r.found;
}
