/* Decides how a reducible graph nests into SPIR-V's constructs, without copying a block.
 *
 * The dominator tree gives the nesting. A node with one way in stands in the arm of the branch that
 * leads to it. Any other node follows a construct: the branch of its immediate dominator, which is
 * the earliest place where its lanes can meet again, or the loop that it leaves. The place just
 * before a follower is a join, and every edge that is not to an arm is a jump to a join:
 *
 *     A; if (a) { B; if (b) jump D; }          A; switch (0) { default:
 *     join: C;                          ->         if (a) { B; if (b) break; }
 *     join: D;                                     C; }
 *                                              D;
 *
 * From any place SPIR-V can reach four joins: the next one, the end of the innermost switch, and
 * the continue target and the end of the innermost loop. A one-case switch, the wrapper above,
 * makes a join reachable that way. A jump to any other join notes its target in a variable and
 * goes as far as it can; a join that such jumps pass gets a guard that sends them onward. Each join
 * has at most one wrapper and one guard, so the result is linear in the size of the graph. */
#ifndef SPVKIT_JOBS_DXIL_STRUCTURE_STRUCTURE_PLAN_H
#define SPVKIT_JOBS_DXIL_STRUCTURE_STRUCTURE_PLAN_H

#include "base/context.h"

/* Nodes and joins are numbered from 1, and 0 means none. Nodes are in reverse postorder. Of the
 * joins that lie ahead of any place, the farther has the lower number. */

/* The joins that can be reached from a place. */
typedef struct Reach {
    uint32_t next, switch_end;
    uint32_t loop; /* the header of the innermost loop around it */
} Reach;

/* One step of a jump. */
typedef struct Hop {
    uint32_t join;
    bool is_break; /* leaves a loop or switch, or continues; otherwise it runs off the end */
} Hop;

typedef struct Join {
    uint32_t node;    /* the follower; none at the end of a construct that has no follower */
    Reach reach;      /* of the guard and the follower */
    Hop onward;       /* where jumps go that pass this join, if any do */
    bool also_breaks; /* `onward` continues a loop, which other jumps that pass must leave */
    bool is_continue, is_last, is_wrapped, is_shell;
    uint32_t skip; /* a join farther on that all passing jumps reach */
} Join;

/* The joins after one construct: `first` down to `last`. */
typedef struct Sequence {
    uint32_t first, last;
} Sequence;

typedef struct FlowNode {
    /* The caller fills in these. Neither list holds a node twice. */
    const uint32_t *successors, *predecessors;
    uint32_t successor_count, predecessor_count;
    uint32_t dominator;
    uint32_t weight; /* instructions; becomes the sum over all that the node dominates */
    bool is_switch, is_convergent;

    uint32_t natural_loop; /* the innermost that it is in, or heads */
    uint32_t join;         /* before it, unless it stands in an arm */

    /* Of a loop's header. Without a latch, the continue target is a new block. */
    bool is_header;
    uint32_t outer_loop, latch, continue_join;

    /* What the node opens, from the outside in: a wrapper that lets a long chain of branches be
     * left by breaks, so that it does not nest; a loop; and its own branch. */
    Sequence shell, exits, merges;
    Reach outer, inner; /* around all three, and in the arms of its branch */
    bool runs_off_end;  /* whether all that may go on to `outer.next` */
} FlowNode;

typedef struct StructurePlan {
    FlowNode *nodes;
    Join *joins;
    uint32_t node_count, join_count;
    bool has_guards;
} StructurePlan;

/* Completes a plan that has its nodes. Returns false if the graph is not reducible. */
bool structure_plan(StructurePlan *plan, Arena *arena);

/* The join that an edge jumps to, or none if it leads into an arm or from a latch to its header. */
uint32_t structure_target(const StructurePlan *plan, uint32_t from, uint32_t to);

Hop structure_hop(const StructurePlan *plan, Reach from, uint32_t target);

#endif
