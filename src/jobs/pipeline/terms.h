/* The scalars of one stage that its neighbour could compute just as well.
 *
 * A term is a constant, a uniform that the neighbour can load, a cell that passes between the two,
 * or an operation on terms. It is the same whether that is done before or after the passing:
 *
 *     f(flat a, flat b, u)   any f: the provoking vertex gives all operands, and so the result
 *     a * u + b - 1          only affine ones, of cells that are interpolated alike: the weights
 *                            of the vertices add up to one, with or without perspective
 *     f(a[i], b[i], u)       any f, where a stage reads the vertices one by one
 *
 * Equal operations on equal terms are one term, whatever vertex they are of. Operands come before
 * their users. */
#ifndef SPVKIT_JOBS_PIPELINE_TERMS_H
#define SPVKIT_JOBS_PIPELINE_TERMS_H

#include "analysis/memory.h"
#include "jobs/pipeline/origins.h"
#include "jobs/pipeline/uniforms.h"

typedef uint32_t TermId; /* zero is none */

typedef enum TermKind {
    TERM_CONSTANT,
    TERM_UNIFORM,
    TERM_CELL,
    TERM_OPERATION
} TermKind;

typedef enum Variation {
    VARIES_NEVER,     /* in a draw */
    VARIES_STEADILY,  /* it is equal on all vertices of a primitive */
    VARIES_BY_VERTEX, /* and is not interpolated */
    VARIES_SMOOTHLY
} Variation;

typedef struct Term {
    TermKind kind;
    Variation variation;
    uint32_t flags; /* the interpolation and rate of its cells, for the last two variations */
    Id type;
    uint32_t cell; /* among the inputs */
    Origin origin; /* where it was first seen */
    const TermId *operands;
    uint32_t operand_count, depth;
    uint32_t cost;       /* of its own operation */
    uint32_t whole_cost; /* with those of its operands, shared or not */
    bool rounds;         /* the other stage may give other low bits */
    bool may_be_infinite;
} Term;

/* A scalar that is a term. */
typedef struct Instance {
    TermId term;
    uint32_t vertex; /* anything that tells vertices apart; zero if it is of none */
} Instance;

typedef struct Terms {
    Stage *stage, *neighbour;
    Direction side; /* of the boundary, that `stage` is at */
    UniformMover *uniforms;
    Arena *arena;
    VEC(Term) terms;
    VEC(Instance) instances;
    OriginMap places; /* in `instances`, plus one */
    HashTable operations;
    MemoryFacts memory; /* this and the next are found on first need */
    bool computes_alike;
} Terms;

Terms *terms_start(const Boundary *boundary, Direction side, UniformMover *uniforms);

/* Whether arithmetic means the same in both stages. No operation is a term otherwise. */
bool terms_compute_alike(Terms *t);

static inline const Term *term_at(const Terms *t, TermId id)
{
    return &t->terms.data[id];
}

/* Of `cell` the variation, flags, type, cell and may_be_infinite count. */
TermId terms_add_cell(Terms *t, Term cell);

/* Says that a scalar is a cell, unless it was said to be another. */
void terms_bind(Terms *t, Origin origin, Instance instance);

/* Its term is zero if the scalar is none. */
Instance terms_find(Terms *t, Origin origin);

/* What that gave for a traced scalar, if it was asked. It does not look at the module. */
Instance terms_found(const Terms *t, Origin origin);

/* As terms_find for a traced scalar, as the operation that it is and not as a cell. */
Instance terms_expand(Terms *t, Origin origin);

/* Whether a product with this number is exact. */
bool is_power_of_two(double value);

/* Whether a product with this number is sure to stay in range, for any likely other factor. */
bool is_modest(double value);

/* Computes terms in the neighbour, each once. Starts with `values` empty. */
typedef struct TermBuilder {
    Terms *terms;
    Builder *builder;
    Id (*read_cell)(void *user, uint32_t cell);
    void *user;
    IndexMap values;
} TermBuilder;

Id terms_build(TermBuilder *b, TermId id);

#endif
