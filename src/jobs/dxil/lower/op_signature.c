/* Reading inputs and writing outputs. DXIL does both one number at a time. */
#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/signature.h"

enum {
    ARG_ELEMENT,
    ARG_ROW,
    ARG_COLUMN
};

static Port *port_of(const Translator *t, const DxCall *call, uint32_t kind)
{
    const Interface *interface = dx_interface(t);
    dx_check(t, call->args[ARG_ELEMENT] < interface->entry->signatures[kind].count,
             "an operation names a signature element that does not exist");
    Port *port = &interface->ports[kind][call->args[ARG_ELEMENT]];
    dx_check(t, call->args[ARG_COLUMN] < port->element->columns,
             "an operation names a column that its signature element lacks");
    return port;
}

/* If the row has a port of its own and is known, that port. */
static Port *port_of_row(const Translator *t, Port *port, Id row)
{
    uint32_t index;
    if (!port->rows || !ir_const_index(t->m, row, &index))
        return port;
    return &port->rows[MIN(index, port->element->rows - 1)];
}

/* Points at a row; in an array of numbers, at the one in `column`. */
static Id pointer_to_row(Translator *t, Port *port, Id vertex, Id row, uint32_t column)
{
    Id variable = dx_port_variable(t, port), indices[2];
    uint32_t count = 0;
    if (port->vertices)
        indices[count++] = vertex ? vertex : dx_uint(t, 0);
    if (port->number_count) {
        Id start = build_binary_with(&t->b, OpIMul, row, port->element->columns);
        indices[count++] = build_binary_with(&t->b, OpIAdd, start, port->first_number + column);
    } else if (!port->is_built_in && port->element->rows > 1) {
        indices[count++] = row;
    }
    return build_access_chain(&t->b, variable, indices, count);
}

static Id column_of(Translator *t, Id row, uint32_t column)
{
    return ir_lane_count(t->m, dx_type_of(t, row)) > 1 ? dx_element(t, row, dx_uint(t, column))
                                                       : row;
}

static bool is_built_in(const Port *port, BuiltIn built_in)
{
    return port->is_built_in && port->built_in == built_in;
}

static Id without_base(Translator *t, Id index, BuiltIn base)
{
    return build_binary(&t->b, OpISub, index, build_load(&t->b, dx_built_in_variable(t, base)));
}

static Id load_number(Translator *t, Port *port, Id vertex, Id row, uint32_t column)
{
    Id value =
        column_of(t, build_load(&t->b, pointer_to_row(t, port, vertex, row, column)), column);
    if (is_built_in(port, BuiltInFragCoord) && column == 3 && dx_has_flag(t, SPK_DXIL_POSITION_W))
        return build_binary(&t->b, OpFDiv, dx_float_like(t, value, 1), value);
    if (is_built_in(port, BuiltInVertexIndex) && dx_has_flag(t, SPK_DXIL_BASE_VERTEX))
        return without_base(t, value, BuiltInBaseVertex);
    if (is_built_in(port, BuiltInInstanceIndex) && dx_has_flag(t, SPK_DXIL_BASE_INSTANCE))
        return without_base(t, value, BuiltInBaseInstance);
    return value;
}

/* Rows that have ports of their own are all read, unless it is known which one is meant. */
static Id read_row(Translator *t, DxCall *call, uint32_t kind,
                   Id (*read)(Translator *t, DxCall *call, Port *port))
{
    Id row = call->args[ARG_ROW];
    Port *port = port_of_row(t, port_of(t, call, kind), row);
    if (!port->rows)
        return read(t, call, port);
    Id value = read(t, call, &port->rows[0]);
    for (uint32_t i = 1; i < port->element->rows; i++) {
        Id other = read(t, call, &port->rows[i]);
        value = build_select(&t->b, build_compare_with(&t->b, OpIEqual, row, i), other, value);
    }
    return value;
}

static Id load_port(Translator *t, DxCall *call, Port *port)
{
    if (port->storage == StorageClassOutput)
        dx_flush_outputs(t);
    Id value = load_number(t, port, call->args[3], call->args[ARG_ROW], call->args[ARG_COLUMN]);
    return build_convert(&t->b, call->type, value, port->element->component.is_signed);
}

Id dx_op_load_signature(Translator *t, DxCall *call)
{
    return read_row(t, call, call->detail, load_port);
}

/* The offset is in sixteenths of a pixel, as a signed number of four bits. */
static Id snapped_offset(Translator *t, const Id *sixteenths)
{
    Id pair = build_vector(&t->b, sixteenths, 2), zero = dx_uint(t, 0), four = dx_uint(t, 4);
    pair = dx_emit(t, OpBitFieldSExtract, dx_type_of(t, pair), pair, zero, four);
    pair = dx_emit(t, OpConvertSToF, ir_type_vector(t->m, t->f32, 2), pair);
    return build_binary(&t->b, OpFMul, pair, dx_float_like(t, pair, 1.0 / 16));
}

static Id evaluate_port(Translator *t, DxCall *call, Port *port)
{
    uint32_t column = call->args[ARG_COLUMN];
    if (port->element->interpolation == DXIL_CONSTANT)
        return build_convert(&t->b, call->type,
                             load_number(t, port, 0, call->args[ARG_ROW], column), false);
    ir_require(t->m, CapabilityInterpolationFunction);
    Id args[2] = {pointer_to_row(t, port, 0, call->args[ARG_ROW], column), call->args[3]};
    if (call->opcode == DxEvalSnapped)
        args[1] = snapped_offset(t, call->args + 3);
    Id row = build_glsl(&t->b, (GlslOp)call->detail, ir_pointee_of(t->m, args[0]), args,
                        args[1] ? 2 : 1);
    return build_convert(&t->b, call->type, column_of(t, row, column), false);
}

Id dx_op_evaluate_input(Translator *t, DxCall *call)
{
    return read_row(t, call, DXIL_INPUTS, evaluate_port);
}

static Id invocation_id(Translator *t)
{
    return build_load(&t->b, dx_built_in_variable(t, BuiltInInvocationId));
}

static void store_converted(Translator *t, const Port *port, Id pointer, Id value)
{
    build_store(&t->b, pointer,
                build_convert(&t->b, ir_pointee_of(t->m, pointer), value,
                              port->element->component.is_signed));
}

void dx_flush_outputs(Translator *t)
{
    if (!t->interface || !t->interface->pending.port)
        return;
    PendingStores stores = t->interface->pending;
    t->interface->pending = (PendingStores){0};
    Port *port = stores.port;
    if (port->vertices && !stores.vertex)
        stores.vertex = invocation_id(t);
    Id row = port->number_count ? 0 : pointer_to_row(t, port, stores.vertex, stores.row, 0);
    uint32_t lanes = row ? ir_lane_count(t->m, ir_pointee_of(t->m, row)) : 4, filled = 0;
    while (filled < lanes && stores.values[filled])
        filled++;
    if (row && filled == lanes) {
        store_converted(t, port, row, build_vector(&t->b, stores.values, lanes));
        return;
    }
    for (uint32_t column = 0; column < lanes; column++) {
        if (!stores.values[column])
            continue;
        Id pointer = row ? build_access_chain(&t->b, row, WORDS(dx_uint(t, column)))
                         : pointer_to_row(t, port, stores.vertex, stores.row, column);
        store_converted(t, port, pointer, stores.values[column]);
    }
}

static void store_number(Translator *t, Port *port, Id vertex, Id row, uint32_t column, Id value)
{
    PendingStores *pending = &t->interface->pending;
    if (pending->port != port || pending->vertex != vertex || pending->row != row) {
        dx_flush_outputs(t);
        *pending = (PendingStores){.port = port, .vertex = vertex, .row = row};
    }
    if (is_built_in(port, BuiltInPosition) && column == 1 && t->stage != DXIL_HULL &&
        dx_has_flag(t, SPK_DXIL_INVERT_Y))
        value = build_unary(&t->b, OpFNegate, value);
    pending->values[column] = value;
}

Id dx_op_store_signature(Translator *t, DxCall *call)
{
    Id row = call->args[ARG_ROW];
    Port *port = port_of_row(t, port_of(t, call, call->detail), row);
    Id value =
        dx_extend(t, call->operands[3]->type, call->args[3], port->element->component.is_signed);
    if (!port->rows) {
        store_number(t, port, call->args[4], row, call->args[ARG_COLUMN], value);
        return 0;
    }
    dx_flush_outputs(t);
    for (uint32_t i = 0; i < port->element->rows; i++) {
        Id end = dx_begin_if(t, build_compare_with(&t->b, OpIEqual, row, i));
        store_number(t, &port->rows[i], call->args[4], row, call->args[ARG_COLUMN], value);
        dx_flush_outputs(t);
        dx_enter(t, end);
    }
    return 0;
}

void dx_pass_control_point_through(Translator *t)
{
    Interface *interface = t->interface;
    const DxilSignature *signatures = interface->entry->signatures;
    Id vertex = invocation_id(t);
    for (uint32_t i = 0; i < MIN(signatures[DXIL_INPUTS].count, signatures[DXIL_OUTPUTS].count);
         i++) {
        Port *input = &interface->ports[DXIL_INPUTS][i],
             *output = &interface->ports[DXIL_OUTPUTS][i];
        for (uint32_t index = 0; index < MIN(input->element->rows, output->element->rows);
             index++) {
            Id row = dx_uint(t, index);
            for (uint32_t column = 0;
                 column < MIN(input->element->columns, output->element->columns); column++)
                store_number(t, port_of_row(t, output, row), vertex, row, column,
                             load_number(t, port_of_row(t, input, row), vertex, row, column));
        }
    }
    dx_flush_outputs(t);
}
