/* A function is a cluster, with a cluster inside it for each construct. */
#include "jobs/reflect/graph.h"

#include "analysis/cfg.h"
#include "base/encoding.h"
#include "base/spelling.h"
#include "ir/ir.h"
#include "spirv/literals.h"

enum {
    LONGEST_NAME = 100,
    MOST_CASES_SHOWN = 8,
    DEEPEST_INDENT = 16
};

typedef struct Drawing {
    const Module *m;
    Text *text;
    Arena *scratch;
    bool with_instructions;
    Cfg cfg;
    WordVec cluster_ends; /* the block before which each open cluster closes */
} Drawing;

static uint32_t number_of(const Module *m, Id id)
{
    return map_get(&m->source_ids, id);
}

/* Inside a label, Graphviz gives a meaning to backslashes and to entities such as &amp;. */
static void put_escaped(Text *text, const char *string, size_t length)
{
    for (size_t i = 0, size; i < length; i += MAX(size, 1)) {
        uint32_t c;
        size = utf8_decode(string + i, length - i, &c);
        if (size && (c == '"' || c == '\\'))
            text_put_char(text, '\\');
        utf8_put(text, !size || c < ' ' || c == 0x7F ? UNICODE_REPLACEMENT : c);
        if (size && c == '&')
            text_put(text, "amp;");
    }
}

static void put_named_id(const Drawing *d, Id id, const char *name)
{
    text_printf(d->text, "%%%u", number_of(d->m, id));
    if (name && *name) {
        text_put_char(d->text, ' ');
        put_escaped(d->text, name, MIN(strlen(name), LONGEST_NAME));
    }
}

static void start_line(const Drawing *d)
{
    for (uint32_t i = 0; i <= MIN(d->cluster_ends.count, DEEPEST_INDENT); i++)
        text_put(d->text, "  ");
}

/* The caller writes the label's text and then ends the line with end_cluster_label. */
static void open_cluster(Drawing *d, const char *kind, Id id, BlockIndex end)
{
    start_line(d);
    text_printf(d->text, "subgraph cluster_%s_%u {\n", kind, number_of(d->m, id));
    /* Unvalidated constructs may overlap, and clusters cannot. */
    end = d->cluster_ends.count ? MIN(end, vec_last(&d->cluster_ends)) : end;
    vec_push(d->scratch, &d->cluster_ends, end);
    start_line(d);
    text_put(d->text, "label=\"");
}

static void end_cluster_label(const Drawing *d, const char *colour)
{
    text_printf(d->text, "\"; fillcolor=\"%s\";\n", colour);
}

static void close_clusters(Drawing *d, BlockIndex block)
{
    while (d->cluster_ends.count && vec_last(&d->cluster_ends) <= block) {
        d->cluster_ends.count--;
        start_line(d);
        text_put(d->text, "}\n");
    }
}

static void open_construct(Drawing *d, const char *kind, const char *colour, BlockIndex first,
                           BlockIndex end)
{
    open_cluster(d, kind, d->cfg.blocks[first].label, end);
    text_put(d->text, kind);
    end_cluster_label(d, colour);
}

static void open_constructs(Drawing *d, BlockIndex index)
{
    const CfgBlock *block = &d->cfg.blocks[index];
    if (block->continue_of && block->continue_of != index)
        open_construct(d, "continue", "#c9dcf3", index, d->cfg.blocks[block->continue_of].merge);
    if (block->continue_target)
        open_construct(d, "loop", "#e3eefb", index, block->merge);
    else if (block->merge && cfg_terminator(&d->cfg, index)->op == OpSwitch)
        open_construct(d, "switch", "#e4f5e1", index, block->merge);
    else if (block->merge)
        open_construct(d, "if", "#fdf3dc", index, block->merge);
}

/* Each line is a string of its own, as Graphviz limits their length. */
static void start_label_line(const Drawing *d)
{
    text_put(d->text, "\\l\" + \"");
}

static void put_contents(const Drawing *d, BlockIndex index)
{
    const Module *m = d->m;
    uint32_t count = 0;
    ir_foreach(m, d->cfg.blocks[index].label, id) {
        if (ir_is_debug_info(m, ir_inst(m, id)))
            continue;
        count++;
        if (d->with_instructions) {
            const char *line = ir_instruction_text(m, id);
            start_label_line(d);
            put_escaped(d->text, line, strlen(line));
        }
    }
    if (d->with_instructions) {
        text_put(d->text, "\\l");
        return;
    }
    text_printf(d->text, "\\n%u instruction%s", count, count == 1 ? "" : "s");
    if (!d->cfg.blocks[index].succ_count)
        text_printf(d->text, "\\n%s", op_name(cfg_terminator(&d->cfg, index)->op));
}

static void put_block(const Drawing *d, BlockIndex index)
{
    const CfgBlock *block = &d->cfg.blocks[index];
    start_line(d);
    text_printf(d->text, "b%u [label=\"", number_of(d->m, block->label));
    put_named_id(d, block->label, ir_name(d->m, block->label, IR_NO_MEMBER));
    put_contents(d, index);
    text_put_char(d->text, '"');
    if (!cfg_is_reachable(&d->cfg, index))
        text_put(d->text, ", style=\"filled,dashed\", fontcolor=gray45");
    else if (index == CFG_ENTRY || !block->succ_count)
        text_put(d->text, ", penwidth=2");
    text_put(d->text, "];\n");
}

/* What a terminator's operands say about its edge to one block. */
typedef struct EdgeLabel {
    Text text;
    uint32_t count;
} EdgeLabel;

static void add_to_label(const Drawing *d, EdgeLabel *labels, Id target, const char *word)
{
    EdgeLabel *label = &labels[cfg_index(&d->cfg, target)];
    if (label->count <= MOST_CASES_SHOWN) {
        text_put(&label->text, label->count ? ", " : "");
        text_put(&label->text, label->count < MOST_CASES_SHOWN ? word : "...");
    }
    label->count++;
}

static void label_cases(const Drawing *d, EdgeLabel *labels, const Inst *branch)
{
    const Inst *type = ir_inst(d->m, ir_type_of(d->m, as_switch(branch)->selector));
    LiteralType literal = literal_type(type->op, type->args, type->count);
    Text value = {.arena = d->scratch};
    add_to_label(d, labels, as_switch(branch)->otherwise, "default");
    for (uint32_t i = OPERAND_INDEX(SwitchOperands, cases), first = i; i < branch->count; i++) {
        if (!ir_arg_is_id(branch, i))
            continue;
        value.size = 0;
        if (i - first != literal_words(literal) ||
            !literal_put(&value, literal, &branch->args[first]))
            text_put_char(&value, '?');
        add_to_label(d, labels, branch->args[i], text_string(&value));
        first = i + 1;
    }
}

static void start_edge(const Drawing *d, BlockIndex from, BlockIndex to)
{
    start_line(d);
    text_printf(d->text, "b%u -> b%u", number_of(d->m, d->cfg.blocks[from].label),
                number_of(d->m, d->cfg.blocks[to].label));
}

/* `labels` has an entry for each block, and is left as it was found. */
static void put_edges(const Drawing *d, BlockIndex index, EdgeLabel *labels)
{
    const CfgBlock *block = &d->cfg.blocks[index];
    const Inst *branch = cfg_terminator(&d->cfg, index);
    if (branch->op == OpBranchConditional) {
        add_to_label(d, labels, as_conditional(branch)->if_true, "true");
        add_to_label(d, labels, as_conditional(branch)->if_false, "false");
    } else if (branch->op == OpSwitch) {
        label_cases(d, labels, branch);
    }
    cfg_foreach_succ(&d->cfg, index, next) {
        start_edge(d, index, next);
        text_printf(d->text, " [label=\"%s\"%s];\n", text_string(&labels[next].text),
                    next <= index && cfg_is_reachable(&d->cfg, index)
                        ? ", color=firebrick, constraint=false"
                        : "");
        labels[next].text.size = labels[next].count = 0;
    }
    if (block->merge) {
        start_edge(d, index, block->merge);
        text_put(d->text, " [style=dashed, color=gray55, arrowhead=empty];\n");
    }
    if (block->continue_target && block->continue_target != index) {
        start_edge(d, index, block->continue_target);
        text_put(d->text, " [style=dotted, color=gray40, arrowhead=empty];\n");
    }
}

static void put_function(Drawing *d, Id function, const char *name)
{
    ArenaMark mark = arena_mark(d->scratch);
    d->cfg = cfg_of(d->m, function);
    d->cluster_ends = (WordVec){0};
    BlockIndex end = d->cfg.count + 1;
    open_cluster(d, "function", function, end);
    put_named_id(d, function, name);
    end_cluster_label(d, "white");

    EdgeLabel *labels = arena_array(d->scratch, EdgeLabel, end);
    for (BlockIndex block = CFG_ENTRY; block < end; block++) {
        labels[block] = (EdgeLabel){.text = {.arena = d->scratch}};
        close_clusters(d, block);
        open_constructs(d, block);
        put_block(d, block);
    }
    close_clusters(d, end);
    /* An edge inside a cluster would pull both its ends in. */
    for (BlockIndex block = CFG_ENTRY; block < end; block++)
        put_edges(d, block, labels);
    arena_release(d->scratch, mark);
}

/* GLSL compilers append the parameters' types, as in "shade(vf3;". Near misses are remembered. */
static bool is_called(const Drawing *d, const char *name, Spelling *wanted)
{
    if (!name)
        return false;
    const char *plain = arena_string(d->m->arena, name, strcspn(name, "("));
    spelling_consider(wanted, plain);
    return strcmp(name, wanted->word) == 0 || strcmp(plain, wanted->word) == 0;
}

void graph_draw(const Module *m, Text *text, const char *name, bool with_instructions)
{
    Drawing d = {m, text, &m->context->scratch, with_instructions, {0}, {0}};
    Spelling wanted = spelling_start(name, name ? strlen(name) : 0);
    IndexMap entry_points = ir_map(m, m->arena);
    BitSet named_by_entry_point = bitset_make(m->arena, 0);
    ir_foreach_reverse(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView entry = ir_view_entry_point(m, id);
        map_set(&entry_points, entry.function, id);
        if (name && is_called(&d, entry.name, &wanted))
            bitset_add(&named_by_entry_point, entry.function);
    }

    text_put(text,
             "digraph cfg {\n"
             "  graph [fontname=Helvetica, fontsize=11, labeljust=l, style=\"filled,rounded\", "
             "color=gray65];\n"
             "  node [shape=box, fontname=Courier, fontsize=10, style=filled, "
             "fillcolor=white];\n"
             "  edge [fontname=Helvetica, fontsize=9];\n");
    bool found = false;
    ir_foreach_function(m, function) {
        const char *own_name = ir_name(m, function, IR_NO_MEMBER);
        bool selected = !name || bitset_has(&named_by_entry_point, function) ||
                        is_called(&d, own_name, &wanted) ||
                        strcmp(arena_printf(m->arena, "%%%u", number_of(m, function)), name) == 0;
        if (!selected || !ir_entry_block(m, function))
            continue;
        if (!own_name && map_get(&entry_points, function))
            own_name = ir_view_entry_point(m, map_get(&entry_points, function)).name;
        put_function(&d, function, own_name);
        found = true;
    }
    text_put(text, "}\n");

    if (name && !found)
        fail(m->context, SPK_INVALID_INPUT, "no function with a body is called '%s'%s", name,
             wanted.best && wanted.distance
                 ? arena_printf(m->arena, "; did you mean '%s'?", wanted.best)
                 : "");
}
