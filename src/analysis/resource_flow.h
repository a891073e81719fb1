/* Marks that spread from the uses of values back to where the values come from, regardless of
 * control flow. Members of a global struct are told apart; all else is marked as a whole. */
#ifndef SPVKIT_ANALYSIS_RESOURCE_FLOW_H
#define SPVKIT_ANALYSIS_RESOURCE_FLOW_H

#include "base/sparse.h"
#include "ir/module.h"

#define FLOW_ALL UINT32_MAX

typedef struct FlowEdge {
    uint32_t from, to, passes, next;
} FlowEdge;

typedef struct FlowMember {
    Id variable;
    uint32_t next; /* the node of another member of it */
} FlowMember;

/* Its nodes are the module's ids, and after them the members that chains lead into. */
typedef struct Flow {
    const Module *m;
    Arena *arena;
    IndexMap marks, first_edge, first_member;
    VEC(FlowEdge) edges;
    WordVec pending;
    SparseMap member_nodes; /* from a variable and a member */
    VEC(FlowMember) members;
    uint32_t id_count;
} Flow;

Flow flow_make(const Module *m, Arena *arena);

/* Those marks of `from` that are among `passes` will reach `to`. */
void flow_link(Flow *flow, Id from, Id to, uint32_t passes);

/* Links a chain to what it steps into; false for any other instruction. */
bool flow_link_chain(Flow *flow, Id chain);

/* Links parameters to arguments and calls to returned values; false for any other instruction.
 * What is stored through a parameter that `is_out_parameter` accepts reaches the caller's variable.
 */
bool flow_link_call(Flow *flow, Id id, bool (*is_out_parameter)(const Module *m, Id parameter));

/* Links the variable or parameter that `pointer` leads into to a value that is stored there. */
void flow_link_store(Flow *flow, Id pointer, Id value, uint32_t passes);

void flow_mark(Flow *flow, Id id, uint32_t marks);

/* Call after the last link and mark, and before the queries. */
void flow_spread(Flow *flow);

/* With IR_NO_MEMBER, the marks of any part. */
uint32_t flow_marks(const Flow *flow, Id id, uint32_t member);

/* The node of a variable's member, which is the variable's own if members were not told apart, and
 * zero if no chain leads into that one. */
uint32_t flow_node(const Flow *flow, Id variable, uint32_t member);

/* The variable that a member's node belongs to; any other node is returned as it is. */
static inline Id flow_owner(const Flow *flow, uint32_t node)
{
    return node < flow->id_count ? node : flow->members.data[node - flow->id_count].variable;
}

/* Lists `id` and the nearest of the nodes that `mark` would reach from it. Returns how many. */
uint32_t flow_trace(const Flow *flow, Id id, uint32_t mark, uint32_t *nodes, uint32_t most);

#endif
