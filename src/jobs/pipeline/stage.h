/* A stage's interface, scalar by scalar.
 *
 * A port is one Input or Output variable, and a cell is one of its scalars. Cells are numbered
 * depth first, so each member, element or column is a range of them. The outer array of an arrayed
 * port has no cells of its own. Stages match cell by cell, whatever variables hold the cells. */
#ifndef SPVKIT_JOBS_PIPELINE_STAGE_H
#define SPVKIT_JOBS_PIPELINE_STAGE_H

#include "analysis/alike.h"
#include "analysis/interface.h"
#include "edit/builder.h"
#include "ir/ir.h"
#include "spirv/stages.h"

typedef enum Direction {
    INPUTS,
    OUTPUTS,
    DIRECTION_COUNT
} Direction;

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
    Folding *folding; /* made on first use */
} Stage;

static inline void ports_forget(Stage *stage)
{
    stage->sides[INPUTS] = stage->sides[OUTPUTS] = (PortSet){0};
    stage->is_surveyed = false;
    stage->folding = NULL;
}

/* Declarations (ports.c) */

typedef struct FlagDecoration {
    uint32_t flag, decoration;
} FlagDecoration;

enum {
    FLAG_DECORATION_COUNT = 9
};

extern const FlagDecoration flag_decorations[FLAG_DECORATION_COUNT];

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

/* From which location on a side may have more, once it is specialized; UINT32_MAX if from none. */
uint32_t ports_open_end(const PortSet *side);

/* The name of the member or variable that a cell is in, or NULL. */
const char *ports_cell_name(const Stage *stage, const PortSet *side, const Cell *cell);

/* Other invocations can read them, so they cannot become Private. */
static inline bool outputs_are_shared(const Stage *stage)
{
    return stage_of(stage->model) & (STAGE_CONTROL | STAGE_MESH_EXT);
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

/* Emits in front of the access, and folds. */
Builder access_builder(Stage *stage, const PortAccess *access);

/* Reads `pointer` in the way that the access reads its own. */
Id access_repeat_read(Builder *b, const PortAccess *access, Id pointer, uint32_t flags);

#endif
