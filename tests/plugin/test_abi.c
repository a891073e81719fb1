/* Where the plugin ABI has each field. Lines may be added here, and never changed. */
#include "harness/unit.h"

#include "spvkit/plugin.h"

typedef struct Field {
    const char *name;
    size_t offset, expected;
} Field;

/* In the tables each field takes one pointer's room, on every platform. */
/* clang-format off */
#define SLOT(Type, field, index) {#Type "." #field, offsetof(Type, field), (index) * sizeof(void *)}
#define WORD(Type, field, index) {#Type "." #field, offsetof(Type, field), (index) * sizeof(spk_id)}
/* clang-format on */

TEST(fields_keep_their_offsets)
{
    static const Field fields[] = {
        SLOT(spk_pass, size, 0),
        SLOT(spk_pass, user, 1),
        SLOT(spk_pass, input_name, 2),
        SLOT(spk_pass, target_env, 3),
        SLOT(spk_pass, spirv_version, 4),
        SLOT(spk_pass, option, 5),
        SLOT(spk_pass, report, 6),
        SLOT(spk_pass, failed, 7),
        SLOT(spk_pass, allocate, 8),
        SLOT(spk_pass, run_builtin, 9),
        SLOT(spk_pass, first, 10),
        SLOT(spk_pass, last, 11),
        SLOT(spk_pass, first_parameter, 12),
        SLOT(spk_pass, next, 13),
        SLOT(spk_pass, previous, 14),
        SLOT(spk_pass, parent, 15),
        SLOT(spk_pass, function_of, 16),
        SLOT(spk_pass, id_bound, 17),
        SLOT(spk_pass, exists, 18),
        SLOT(spk_pass, opcode, 19),
        SLOT(spk_pass, glsl_opcode, 20),
        SLOT(spk_pass, traits, 21),
        SLOT(spk_pass, type, 22),
        SLOT(spk_pass, operand_count, 23),
        SLOT(spk_pass, operand, 24),
        SLOT(spk_pass, operands, 25),
        SLOT(spk_pass, operand_is_id, 26),
        SLOT(spk_pass, string, 27),
        SLOT(spk_pass, source, 28),
        SLOT(spk_pass, use_count, 29),
        SLOT(spk_pass, next_use, 30),
        SLOT(spk_pass, pointee_type, 31),
        SLOT(spk_pass, element_type, 32),
        SLOT(spk_pass, element_count, 33),
        SLOT(spk_pass, scalar_type, 34),
        SLOT(spk_pass, constant_value, 35),
        SLOT(spk_pass, name, 36),
        SLOT(spk_pass, decoration, 37),
        SLOT(spk_pass, annotations, 38),
        SLOT(spk_pass, has_capability, 39),
        SLOT(spk_pass, has_extension, 40),
        SLOT(spk_pass, execution_mode, 41),
        SLOT(spk_pass, successors, 42),
        SLOT(spk_pass, predecessors, 43),
        SLOT(spk_pass, callees, 44),
        SLOT(spk_pass, callers, 45),
        SLOT(spk_pass, reached_functions, 46),
        SLOT(spk_pass, is_reachable, 47),
        SLOT(spk_pass, dominates, 48),
        SLOT(spk_pass, immediate_dominator, 49),
        SLOT(spk_pass, loop, 50),
        SLOT(spk_pass, outer_loop, 51),
        SLOT(spk_pass, build, 52),
        SLOT(spk_pass, build_glsl, 53),
        SLOT(spk_pass, declare, 54),
        SLOT(spk_pass, constant, 55),
        SLOT(spk_pass, add_function, 56),
        SLOT(spk_pass, add_block, 57),
        SLOT(spk_pass, add_string, 58),
        SLOT(spk_pass, add_capability, 59),
        SLOT(spk_pass, add_extension, 60),
        SLOT(spk_pass, add_import, 61),
        SLOT(spk_pass, add_to_interface, 62),
        SLOT(spk_pass, decorate, 63),
        SLOT(spk_pass, set_name, 64),
        SLOT(spk_pass, set_operand, 65),
        SLOT(spk_pass, append_operands, 66),
        SLOT(spk_pass, rewrite, 67),
        SLOT(spk_pass, copy_source, 68),
        SLOT(spk_pass, move, 69),
        SLOT(spk_pass, replace_uses, 70),
        SLOT(spk_pass, replace, 71),
        SLOT(spk_pass, erase, 72),
        SLOT(spk_pass, split_block, 73),
        SLOT(spk_pass, add_if, 74),
        SLOT(spk_pass, add_phi, 75),
#if SPK_PLUGIN_ABI >= 2
        SLOT(spk_pass, text, 76),
        SLOT(spk_pass, binary, 77),
        SLOT(spk_pass, entry_points, 78),
        SLOT(spk_pass, pointer_root, 79),
        SLOT(spk_pass, pointer_fate, 80),
        SLOT(spk_pass, cost, 81),
        SLOT(spk_pass, size_of, 82),
        SLOT(spk_pass, offset_of, 83),
        SLOT(spk_pass, post_dominates, 84),
        SLOT(spk_pass, immediate_post_dominator, 85),
        SLOT(spk_pass, controlling_branches, 86),
        SLOT(spk_pass, value_divergence, 87),
        SLOT(spk_pass, flow_divergence, 88),
        SLOT(spk_pass, trip_count, 89),
        SLOT(spk_pass, free_binding, 90),
        SLOT(spk_pass, free_location, 91),
        SLOT(spk_pass, add_descriptor, 92),
        SLOT(spk_pass, add_stage_variable, 93),
        SLOT(spk_pass, add_built_in, 94),
        SLOT(spk_pass, build_access_chain, 95),
        SLOT(spk_pass, add_library, 96),
        SLOT(spk_pass, bind_library, 97),
        SLOT(spk_pass, call_library, 98),
        SLOT(spk_pass, neighbour, 99),
#endif
        SLOT(spk_host, size, 0),
        SLOT(spk_host, abi, 1),
        SLOT(spk_host, release, 2),
        SLOT(spk_plugin, size, 0),
        SLOT(spk_plugin, abi, 1),
        SLOT(spk_plugin, name, 2),
        SLOT(spk_plugin, version, 3),
        SLOT(spk_plugin, passes, 4),
        SLOT(spk_plugin, pass_count, 5),
        SLOT(spk_pass_info, size, 0),
        SLOT(spk_pass_info, name, 1),
        SLOT(spk_pass_info, help, 2),
        SLOT(spk_pass_info, run, 3),
        SLOT(spk_pass_info, options, 4),
        SLOT(spk_pass_info, place, 5),
        SLOT(spk_pass_info, user, 6),
        SLOT(spk_option, name, 0),
        SLOT(spk_option, value, 1),
        SLOT(spk_option, help, 2),
        WORD(spk_use, user, 0),
        WORD(spk_use, operand, 1),
        WORD(spk_use, cursor, 2),
        WORD(spk_if, then_exit, 0),
        WORD(spk_if, else_exit, 1),
        WORD(spk_if, merge, 2),
    };
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (fields[i].offset != fields[i].expected)
            fail_msg("%s has moved to offset %zu", fields[i].name, fields[i].offset);
}

TEST(structs_without_a_size_field_do_not_grow)
{
    assert_int_equal(sizeof(spk_id), 4);
    assert_int_equal(sizeof(spk_use), 12);
    assert_int_equal(sizeof(spk_if), 12);
    assert_int_equal(sizeof(spk_option), 3 * sizeof(void *));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_keep_their_offsets),
        cmocka_unit_test(structs_without_a_size_field_do_not_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
