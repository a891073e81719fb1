/* The call graph, as a snapshot. The callee of each OpFunctionCall must be an OpFunction. */
#ifndef SPVKIT_ANALYSIS_CALLS_H
#define SPVKIT_ANALYSIS_CALLS_H

#include "ir/module.h"

typedef struct CallNode {
    Id function;
    uint32_t first_call, call_count; /* the calls that it makes, in the graph's `calls` */
    uint32_t first_named,
        named_count;       /* the functions that its other instructions run, in `named` */
    uint32_t caller_count; /* the calls to it, from any function */
    uint32_t size;         /* its instructions, debug information aside */
    bool is_root;          /* an entry point, an export, or named other than by a call */
    bool recursive;        /* set on at least one function of each cycle */
} CallNode;

typedef struct CallGraph {
    CallNode *nodes; /* every function, each after those that it calls, cycles aside */
    uint32_t count;
    IdVec calls, named;
    IndexMap positions; /* from a function to its node's index plus one */
} CallGraph;

CallGraph calls_build(const Module *m, Arena *arena);

/* Orders the nodes and finds the cycles, for a caller that has collected the calls itself. */
CallGraph calls_put_callees_first(const Module *m, CallGraph graph, Arena *arena);

static inline CallNode *calls_node(const CallGraph *graph, Id function)
{
    return &graph->nodes[map_get(&graph->positions, function) - 1];
}

/* Each OpFunctionCall that a node's function makes. */
#define calls_foreach(graph, node, call)                                                           \
    for (Id call##_at = 0, call;                                                                   \
         call##_at < (node)->call_count &&                                                         \
         (call = (graph)->calls.data[(node)->first_call + call##_at], true);                       \
         call##_at++)

/* Appends `root` and each function that it reaches and that `seen` lacks, adding them to it. An
 * instruction reaches a function that it names, as a load does its decode function. */
void calls_reach(const Module *m, const CallGraph *graph, Id root, BitSet *seen, IdVec *functions,
                 Arena *arena);

/* The roots and all that they reach. */
BitSet calls_live_functions(const Module *m, const CallGraph *graph, Arena *arena);

#endif
