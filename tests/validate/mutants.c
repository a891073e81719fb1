/* Gives modules one seeded fault each, and compares our verdict with libSPIRV-Tools'.
 *
 *     validate_mutants TARGET_ENV SEED MUTANTS_PER_MODULE FILE...
 *
 * A line is printed for each disagreement, and then the totals. With SPVKIT_KEEP set to a folder,
 * the modules that are disagreed on are written there. */
#include <stdio.h>
#include <stdlib.h>

#include "api/job.h"
#include "format/binary/binary.h"
#include "harness/random.h"
#include "ir/ir.h"
#include "os/file.h"
#include "spvkit/validate.h"
#include "validate/khronos.h"

typedef enum Fault {
    FAULT_ID,
    FAULT_TYPE,
    FAULT_OPCODE,
    FAULT_DECORATION,
    FAULT_TARGET,
    FAULT_LITERAL,
    FAULT_DROP,
    FAULT_MOVE,
    FAULT_NONE
} Fault;

static const char *const fault_names[] = {"id",      "type", "opcode", "decoration", "target",
                                          "literal", "drop", "move",   "none"};

typedef struct Tally {
    uint32_t invalid, caught, valid, refused;
} Tally;

typedef struct Run {
    spk_context *ours; /* has the target and flags for both validators */
    Library *peer;
    uint64_t seed;
    uint32_t count;
    const char *path;
    char message[400];
    Tally tallies[FAULT_NONE + 1];
} Run;

/* A module's words beside its IR, whose records are numbered in the file's order. */
typedef struct Original {
    Run *run;
    Arena *arena;
    Words words;
    const Module *m;
    Id first;
    WordVec starts; /* of each instruction, and the end */
} Original;

static uint32_t below(const Original *o, uint32_t limit)
{
    return (uint32_t)(random_bits(&o->run->seed) % limit);
}

static uint32_t any_place(const Original *o)
{
    return below(o, o->starts.count - 1);
}

static uint32_t near_place(const Original *o, uint32_t place, uint32_t reach)
{
    uint32_t near = place + below(o, 2 * reach + 1) - reach;
    return near < o->starts.count - 1 ? near : place;
}

static uint32_t op_at(const Original *o, uint32_t place)
{
    return o->words.data[o->starts.data[place]] & 0xFFFF;
}

static uint32_t result_at(const Original *o, uint32_t place)
{
    return map_get(&o->m->source_ids, o->first + place);
}

/* Each of these may leave the words as they are, and is then tried again elsewhere. */

static void change_operand(const Original *o, Fault fault, uint32_t place, uint32_t *words)
{
    const Inst *inst = ir_inst(o->m, o->first + place);
    if (!inst->count || inst->op == IR_ERASED)
        return;
    uint32_t index = below(o, inst->count);
    uint32_t *word = words + o->starts.data[place + 1] - inst->count + index;
    uint32_t other = below(o, 2) ? any_place(o) : near_place(o, place, 30);
    bool is_id = ir_arg_is_id(inst, index);
    bool is_label = is_id && ir_op(o->m, inst->args[index]) == OpLabel;
    InstructionClass group = grammar_instruction(inst->op)->instruction_class;
    if (fault == FAULT_TARGET ? is_label && op_at(o, other) == OpLabel
                              : is_id && fault != FAULT_LITERAL && result_at(o, other))
        *word = result_at(o, other);
    else if (!is_id &&
             (fault == FAULT_DECORATION || (fault == FAULT_LITERAL && group != CLASS_DEBUG)))
        *word = below(o, 3) ? below(o, below(o, 2) ? 8 : 48) : *word ^ 1u << below(o, 5);
}

static void change_type(const Original *o, uint32_t place, uint32_t *words)
{
    uint32_t other = any_place(o);
    if (op_is_type(op_at(o, place)))
        change_operand(o, below(o, 2) ? FAULT_ID : FAULT_LITERAL, place, words);
    else if (grammar_instruction(op_at(o, place))->has_type && op_is_type(op_at(o, other)))
        words[o->starts.data[place] + 1] = result_at(o, other);
}

/* To one with as many operands, since any other is refused by the grammar alone. */
static void change_opcode(const Original *o, uint32_t place, uint32_t *words)
{
    uint32_t op = op_at(o, place);
    uint32_t other = below(o, 2) ? below(o, OpPtrDiff + 1) : op + below(o, 17) - 8;
    const GrammarInstruction *a = grammar_instruction(op), *b = grammar_instruction(other);
    if (op_is_known(other) && a->has_type == b->has_type && a->has_result == b->has_result &&
        a->fewest_args == b->fewest_args)
        words[o->starts.data[place]] ^= op ^ other;
}

static void move(const Original *o, uint32_t place, uint32_t before, WordVec *mutant)
{
    const uint32_t *starts = o->starts.data;
    Arena *arena = o->arena;
    mutant->count = SPIRV_HEADER_WORDS;
    for (uint32_t i = 0; i + 1 < o->starts.count; i++) {
        if (i == before)
            words_append(arena, mutant, o->words.data + starts[place],
                         starts[place + 1] - starts[place]);
        if (i != place)
            words_append(arena, mutant, o->words.data + starts[i], starts[i + 1] - starts[i]);
    }
}

static void try_fault(const Original *o, Fault fault, uint32_t place, WordVec *mutant)
{
    switch (fault) {
    case FAULT_TYPE: change_type(o, place, mutant->data); break;
    case FAULT_OPCODE: change_opcode(o, place, mutant->data); break;
    case FAULT_DROP: move(o, place, UINT32_MAX, mutant); break;
    case FAULT_MOVE: move(o, place, near_place(o, place, below(o, 2) ? 4 : 60), mutant); break;
    case FAULT_DECORATION:
        if (grammar_instruction(op_at(o, place))->instruction_class != CLASS_ANNOTATION)
            break;
        /* fall through */
    default: change_operand(o, fault, place, mutant->data);
    }
}

static void keep_message(void *user, const spk_diagnostic *diagnostic)
{
    Run *run = user;
    if (!run->message[0])
        snprintf(run->message, sizeof run->message, "%s: %s", diagnostic->message,
                 diagnostic->instruction ? diagnostic->instruction : "");
}

static void compare(const Original *o, Fault fault, uint32_t number, const uint32_t *words,
                    uint32_t count)
{
    Run *run = o->run;
    run->message[0] = '\0';
    bool we_accept =
        spk_validate(run->ours, &(spk_input){words, count * sizeof *words, NULL}, NULL) == SPK_OK;
    KhronosAnswer answer = khronos_ask(run->peer, run->ours, words, count);
    bool valid = answer.verdict == KHRONOS_VALID;
    Tally *tally = &run->tallies[fault];
    *(valid ? &tally->valid : &tally->invalid) += 1;
    *(valid ? &tally->refused : &tally->caught) += !we_accept;
    if (valid == we_accept)
        return;
    Arena *arena = o->arena;
    const char *name = arena_printf(arena, "%s.%u.spv", path_name(run->path), number);
    printf("%s %s %s: %s\n", valid ? "refused" : "missed", fault_names[fault], name,
           valid ? run->message : answer.message);
    const char *folder = getenv("SPVKIT_KEEP");
    if (folder)
        file_write(arena, path_join(arena, folder, name), words, count * sizeof *words);
}

/* Sets the first flags under which the peer accepts the module; false if there are none. */
static bool find_flags(const Original *o)
{
    static const uint32_t choices[] = {0, SPK_SCALAR_BLOCK_LAYOUT, SPK_BEFORE_HLSL_LEGALIZATION,
                                       SPK_SCALAR_BLOCK_LAYOUT | SPK_BEFORE_HLSL_LEGALIZATION};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        spk_set_flags(o->run->ours, choices[i]);
        uint32_t valid = o->run->tallies[FAULT_NONE].valid;
        compare(o, FAULT_NONE, 0, o->words.data, o->words.count);
        if (o->run->tallies[FAULT_NONE].valid != valid)
            return true;
    }
    return false;
}

static void mutate_file(Context *context, void *argument)
{
    enum {
        MOST_TRIES = 2000
    };
    Arena *arena = &context->arena;
    Original o = {.run = argument, .arena = arena};
    Text file = {.arena = arena};
    FileError error = file_read(o.run->path, &file);
    if (error)
        fail(context, SPK_INVALID_INPUT, "%s", error);
    o.words = binary_load(context, file.data, file.size);
    if (!find_flags(&o) || !o.run->count)
        return;
    o.m = binary_read(context, binary_load(context, file.data, file.size));
    o.first = ir_first(o.m, SECTION_CAPABILITIES);
    for (uint32_t at = SPIRV_HEADER_WORDS; at < o.words.count; at += o.words.data[at] >> 16)
        vec_push(arena, &o.starts, at);
    vec_push(arena, &o.starts, o.words.count);

    WordVec mutant = {0};
    for (uint32_t made = 0; made < o.run->count;) {
        Fault fault = (Fault)below(&o, FAULT_NONE);
        mutant.count = 0;
        words_append(arena, &mutant, o.words.data, o.words.count);
        for (uint32_t tries = 0; tries < MOST_TRIES; tries++) {
            try_fault(&o, fault, any_place(&o), &mutant);
            if (mutant.count != o.words.count ||
                memcmp(mutant.data, o.words.data, file.size) != 0) {
                compare(&o, fault, ++made, mutant.data, mutant.count);
                break;
            }
        }
    }
}

static void print_tally(const char *name, Tally tally)
{
    printf("%s: caught %u of %u invalid, refused %u of %u valid\n", name, tally.caught,
           tally.invalid, tally.refused, tally.valid);
}

static void print_tallies(const Run *run)
{
    Tally total = {0};
    print_tally("originals", run->tallies[FAULT_NONE]);
    for (Fault fault = 0; fault < FAULT_NONE; fault++) {
        Tally tally = run->tallies[fault];
        print_tally(fault_names[fault], tally);
        total = (Tally){total.invalid + tally.invalid, total.caught + tally.caught,
                        total.valid + tally.valid, total.refused + tally.refused};
    }
    print_tally("mutants", total);
}

static void open_peer(Context *context, void *argument)
{
    const char *error;
    *(Library **)argument = khronos_open(&context->arena, &error);
}

int main(int count, char **arguments)
{
    Run run = {.ours = spk_context_create(NULL)};
    spk_context *work = spk_context_create(NULL);
    if (count < 5 || spk_set_target_env(run.ours, arguments[1]) != SPK_OK ||
        job_run(work, open_peer, &run.peer, NULL) != SPK_OK || !run.peer) {
        fputs("usage: validate_mutants TARGET_ENV SEED MUTANTS_PER_MODULE FILE...\n"
              "libSPIRV-Tools must be on the library path.\n",
              stderr);
        return 2;
    }
    spk_set_diagnostic_callback(run.ours, keep_message, &run);
    run.seed = strtoull(arguments[2], NULL, 10);
    run.count = (uint32_t)strtoul(arguments[3], NULL, 10);
    int status = 0;
    for (int i = 4; i < count; i++) {
        run.path = arguments[i];
        if (job_run(work, mutate_file, &run, NULL) != SPK_OK) {
            fprintf(stderr, "%s: cannot be read as a module\n", run.path);
            status = 1;
        }
    }
    print_tallies(&run);
    spk_context_destroy(work);
    spk_context_destroy(run.ours);
    return status;
}
