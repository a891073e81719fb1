/* A stage's interface, scalar by scalar.
 *
 * A port is one Input or Output variable, and a cell is one of its scalars. Cells are numbered
 * depth first, so each member, element or column is a range of them. The outer array of an arrayed
 * port has no cells of its own. Stages match cell by cell, whatever variables hold the cells. */
#ifndef SPVKIT_JOBS_PIPELINE_STAGE_H
#define SPVKIT_JOBS_PIPELINE_STAGE_H

#include "analysis/alike.h"
#include "analysis/cfg.h"
#include "analysis/interface.h"
#include "edit/builder.h"
#include "ir/ir.h"
#include "spirv/stages.h"

typedef enum Direction {
    INPUTS,
    OUTPUTS,
    DIRECTION_COUNT
} Direction;

static inline Direction opposite_direction(Direction direction)
{
    return direction == INPUTS ? OUTPUTS : INPUTS;
}

enum {
    NO_CELL = 0x7FFFFFFF,
    CELL_RELAXED = 1 << 16, /* beside the SlotFlags */
    CELL_RATE = SLOT_PATCH | SLOT_PER_PRIMITIVE
};

typedef struct Port {
    Id variable;
    Id type; /* without the outer array */
    uint32_t first, count;
    bool is_arrayed;
    bool is_shared;     /* another entry point lists it too */
    bool is_captured;   /* by transform feedback */
    bool is_opaque;     /* declared or used in a way that is not understood: all of it stays */
    bool is_open_ended; /* a specialization constant sizes it */
} Port;

typedef struct Cell {
    uint32_t port;
    uint32_t member; /* of the port's struct, or IR_NO_MEMBER */
    Id type;
    Id whole;      /* the type of the vector or built-in that it is in */
    uint32_t lane; /* its place in that */
    uint32_t built_in, location, component, index, flags; /* as in InterfaceSlot */

    bool is_read;        /* by its own stage */
    bool is_indexed;     /* a variable index may select it */
    uint32_t last_store; /* into the side's stores, plus one */
    uint32_t partner;    /* the cell that it matches in the neighbouring stage, or NO_CELL */
} Cell;

/* A load, a store or an InterpolateAt function. */
typedef struct PortAccess {
    Id id;
    uint32_t port;
    Id vertex; /* the index into the outer array; zero if it takes that whole, or there is none */
    const Id *indices;
    uint32_t index_count, constant_count; /* of those after that, and of the leading constants */
    uint32_t first;                       /* the cells that those constants lead to */
    Id type;                              /* and their type */
    uint32_t span;                        /* as in CellStore */
} PortAccess;

/* One scalar of a value, counted depth first. A zero value is not known. */
typedef struct Origin {
    Id value;
    uint32_t scalar;
} Origin;

typedef struct CellStore {
    Id id;
    Origin origin;
    Id vertex;
    uint32_t span; /* stores of one span run together, and nothing can look between them */
    uint32_t previous;
} CellStore;

typedef struct PortSet {
    VEC(Port) ports;
    VEC(Cell) cells;
    VEC(PortAccess) accesses;
    VEC(CellStore) stores;
    const struct Plan *plan; /* for pruning; it holds while the other side has the same one */
    bool is_declared, is_paired;
} PortSet;

typedef struct Stage {
    Module *m;
    Id entry_point, function;
    uint32_t model;
    IndexMap scalar_counts; /* of types, plus one */

    /* A snapshot, which a change to the module makes stale. */
    PortSet sides[DIRECTION_COUNT];
    bool is_surveyed;
    bool owns_function; /* it may be edited, and no other entry point runs it */

    /* More of it, made on first use. */
    Folding *folding;
    Cfg cfg;
    BlockIndex last_sure_block; /* that dominates each return and discard */
    const struct Sensitivities *sensitivities;
} Stage;

static inline void ports_forget(Stage *stage)
{
    stage->sides[INPUTS] = stage->sides[OUTPUTS] = (PortSet){0};
    stage->is_surveyed = false;
    stage->folding = NULL;
    stage->cfg = (Cfg){0};
    stage->sensitivities = NULL;
}

/* Declarations (ports.c) */

/* Whether a cell's flags or its other fields tell of this decoration. */
bool cells_record(uint32_t decoration);

/* Lists one side's ports and cells, unless that is done. */
void ports_declare(Stage *stage, Direction direction);

/* Zero if the type is not plain data of a known and modest size. */
uint32_t part_size(Stage *stage, Id type);

/* How many scalars come before that element of a composite. */
uint32_t part_offset(Stage *stage, Id type, uint32_t index);

/* Steps from a composite to the element that holds a scalar, and returns its index. */
uint32_t part_descend(Stage *stage, Id *type, uint32_t *scalar);

static inline bool part_types_agree(const Module *m, Id type, const Module *other_module, Id other)
{
    return types_alike(m, type, other_module, other, ALIKE_BUT_FOR_LAYOUT);
}

/* Adds a variable to the entry point's list, if the version lists that kind. */
void ports_list(Stage *stage, Id variable);

/* Adds and lists a variable of that type, within the port's outer array if it has one. */
Id ports_add_like(Stage *stage, const Port *port, Id type, uint32_t storage);

/* Gives a variable the decorations of a cell's flags. */
void ports_decorate(Module *m, Id variable, uint32_t flags);

/* Points at the vector or scalar that a cell is in. `vertex` is zero unless its port is arrayed. */
Id cell_vector_address(Builder *b, Stage *stage, const PortSet *side, const Cell *cell, Id vertex);

/* From which location on a side may have more, once it is specialized; UINT32_MAX if from none. */
uint32_t ports_open_end(const PortSet *side);

/* The name of the member or variable that a cell is in, or NULL. */
const char *ports_cell_name(const Stage *stage, const PortSet *side, const Cell *cell);

/* Other invocations can read them, so they cannot become Private. */
static inline bool outputs_are_shared(const Stage *stage)
{
    return stage_of(stage->model) & (STAGE_CONTROL | STAGE_MESH_EXT);
}

static inline bool stage_makes_one_vertex(const Stage *stage)
{
    return stage_of(stage->model) & (STAGE_VERTEX | STAGE_EVALUATION);
}

/* Of two stages in the order that they run. False where one between them is missing. */
static inline bool stage_feeds(const Stage *producer, const Stage *consumer)
{
    bool is_control = producer->model == ExecutionModelTessellationControl;
    return is_control == (consumer->model == ExecutionModelTessellationEvaluation) &&
           producer->model != ExecutionModelTaskEXT;
}

static inline bool cell_is_built_in(const Cell *cell)
{
    return cell->built_in != INTERFACE_NONE;
}

/* Uses (survey.c) */

/* Declares both sides, and finds the accesses, what is read and what is stored, unless that is
 * done. */
void ports_survey(Stage *stage);

/* Looks through instructions that only move data. */
Origin origin_trace(Stage *stage, Origin origin);

/* Which arg of an access is its pointer. */
static inline uint32_t access_pointer_arg(const Inst *inst)
{
    return inst->op == OpExtInst ? OPERAND_INDEX(ExtInstOperands, operands) : 0;
}

static inline bool access_is_indexed(const PortAccess *access)
{
    return access->constant_count < access->index_count;
}

/* Those that an entry point of its module runs, and perhaps more. */
IdVec stage_functions(const Stage *stage, Id entry_point, Arena *arena);

/* Emits in front of the instruction, and folds. */
Builder stage_builder(Stage *stage, Id before);

/* Reads `pointer` in the way that the access reads its own. */
Id access_repeat_read(Builder *b, const PortAccess *access, Id pointer, uint32_t flags);

/* The values that the uniform branches and indices of its function come from (steering.c). */
BitSet stage_find_steering(Stage *stage);

/* Stores (stores.c) */

/* Of the entry point's function. */
const Cfg *stage_cfg(Stage *stage);

/* Whether each invocation that ends has run the instruction. */
bool stage_always_runs(Stage *stage, Id id);

/* What feeds one must be computed the same in every pipeline. */
bool stage_has_invariant_output(const Stage *stage);

static inline const CellStore *store_at(const PortSet *side, uint32_t place)
{
    return place ? &side->stores.data[place - 1] : NULL;
}

/* The last in the code comes first. */
#define cell_foreach_store(side, cell, store)                                                      \
    for (const CellStore *store = store_at(side, (cell)->last_store); store;                       \
         store = store_at(side, store->previous))

/* NULL unless it has just one. */
static inline const CellStore *cell_only_store(const PortSet *side, const Cell *cell)
{
    const CellStore *store = store_at(side, cell->last_store);
    return store && !store->previous ? store : NULL;
}

bool origins_are_equal(const Module *m, Origin a, Origin b);

/* Whether every store writes the same. `sole` is zero if none writes anything. */
bool output_sole_origin(const Stage *stage, const Cell *output, Origin *sole);

/* Whether it has stores, and the origin of each is known. */
bool output_is_traced(const PortSet *outputs, const Cell *output);

/* Whether each store of one runs with a store of the other, to the same vertex. */
bool outputs_are_stored_together(const PortSet *outputs, const Cell *a, const Cell *b);

#endif
