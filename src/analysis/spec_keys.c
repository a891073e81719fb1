#include "analysis/spec_keys.h"

#include "base/numerals.h"
#include "ir/ir.h"

bool spec_key_parse(const char *text, SpecKey *key)
{
    uint64_t id = 0;
    bool is_name = !strchr("0123456789+-.", *text);
    bool is_good =
        is_name || numeral_parse_integer(text, strlen(text), 32, false, &id) == NUMERAL_OK;
    *key = (SpecKey){is_name ? text : NULL, (uint32_t)id};
    return is_good;
}

bool find_spec_id(const Module *m, Id id, uint32_t *spec_id)
{
    return op_is_spec_constant(ir_op(m, id)) &&
           ir_decoration_value(m, id, IR_NO_MEMBER, DecorationSpecId, spec_id);
}

void spec_keys_keep_names(Module *m)
{
    if (m->spec_names.count)
        return;
    ir_foreach(m, SECTION_GLOBALS, id) {
        uint32_t spec_id;
        const char *name = find_spec_id(m, id, &spec_id) ? ir_name(m, id, IR_NO_MEMBER) : NULL;
        if (name && *name)
            vec_push(m->arena, &m->spec_names,
                     (SpecName){name, id, spec_id, ir_op(m, ir_type_of(m, id))});
    }
}

/* Two stages may use one id for two constants, which their names tell apart. But glslang repeats an
 * id without a name for a workgroup size, and that goes with the named one. */
static bool name_picks(const Module *m, const char *name, Id constant, uint32_t spec_id)
{
    bool has_other_name = false, has_namesake = false;
    vec_foreach(const SpecName, known, &m->spec_names) {
        if (known->spec_id != spec_id)
            continue;
        bool is_wanted = strcmp(known->name, name) == 0;
        bool is_this = ir_resolve(m, known->constant) == constant;
        if (is_wanted && is_this)
            return true;
        has_other_name |= is_this;
        has_namesake |= is_wanted && known->type_op == ir_op(m, ir_type_of(m, constant));
    }
    return has_namesake && !has_other_name;
}

bool spec_key_picks(const Module *m, SpecKey key, Id constant)
{
    uint32_t spec_id;
    return find_spec_id(m, constant, &spec_id) &&
           (key.name ? name_picks(m, key.name, constant, spec_id) : key.id == spec_id);
}
