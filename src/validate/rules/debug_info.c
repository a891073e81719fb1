/* Line marks, and the operands of NonSemantic.Shader.DebugInfo and OpenCL.DebugInfo.100. Where the
 * first has a constant, the second mostly has a literal. */
#include "validate/rules/rules.h"

/* A letter for each operand (see `fits_letter`), and a star if the last may repeat. */
typedef struct DebugSignature {
    uint8_t required;
    const char *letters;
} DebugSignature;

static const DebugSignature signatures[] = {[ExtDebugCompilationUnit] = {4, "uuFu"},
                                            [ExtDebugTypeBasic] = {4, "szuuu"},
                                            [ExtDebugTypePointer] = {3, "Tuu"},
                                            [ExtDebugTypeQualifier] = {2, "Tu"},
                                            [ExtDebugTypeArray] = {1, "Tn*"},
                                            [ExtDebugTypeVector] = {2, "Bk"},
                                            [ExtDebugTypeMatrix] = {3, "Tk."},
                                            [ExtDebugTypeVectorIdEXT] = {2, "Bw"},
                                            [ExtDebugTypeCooperativeMatrixKHR] = {5, "Bw*"},
                                            [ExtDebugTypedef] = {6, "sTFlcS"},
                                            [ExtDebugTypeFunction] = {2, "uRT*"},
                                            [ExtDebugTypeEnum] = {8, "sTFlcS.u."},
                                            [ExtDebugTypeComposite] = {9, "suFlcSs.u."},
                                            [ExtDebugTypeMember] = {8, "sTFlc..u."},
                                            [ExtDebugTypeTemplate] = {1, "GP*"},
                                            [ExtDebugTypeTemplateParameter] = {6, "sT.Flc"},
                                            [ExtDebugGlobalVariable] = {9, "sTFlcSs.u."},
                                            [ExtDebugFunctionDeclaration] = {8, "sYFlcSsu"},
                                            [ExtDebugFunction] = {9, "sYFlcSsuu."},
                                            [ExtDebugLexicalBlock] = {4, "FlcSs"},
                                            [ExtDebugScope] = {1, "SI"},
                                            [ExtDebugInlinedAt] = {2, "uSI"},
                                            [ExtDebugLocalVariable] = {7, "sTFlcSuu"},
                                            [ExtDebugDeclare] = {3, "LvE."},
                                            [ExtDebugValue] = {3, "L.E."},
                                            [ExtDebugOperation] = {1, "u*"},
                                            [ExtDebugExpression] = {0, "O*"},
                                            [ExtDebugImportedEntity] = {7, "suF.uuS"},
                                            [ExtDebugSource] = {1, "ss"},
                                            [ExtDebugFunctionDefinition] = {2, "Df"},
                                            [ExtDebugSourceContinued] = {1, "s"},
                                            [ExtDebugLine] = {5, "Fuuuu"},
                                            [ExtDebugBuildIdentifier] = {2, "su"},
                                            [ExtDebugStoragePath] = {1, "s"},
                                            [ExtDebugEntryPoint] = {4, "DCss"}};

enum {
    FIRST = 2, /* the arg that holds the first operand */
    NO_NUMBER = UINT16_MAX,
    VERSION_OF_SIZED_TYPES = 101
};

static uint32_t debug_number(const Validator *v, Id id)
{
    const Inst *inst = ir_inst(v->m, id);
    return ir_is_debug_info(v->m, inst) ? as_ext_inst(inst)->number : NO_NUMBER;
}

static bool is_debug_type(uint32_t number)
{
    return number == ExtDebugInfoNone ||
           (number >= ExtDebugTypeBasic && number <= ExtDebugTypeTemplateParameterPack) ||
           (number >= ExtDebugTypeMatrix && number != NO_NUMBER);
}

/* The value of an operand that is a literal or a plain constant. */
static bool read_number(const Validator *v, uint32_t index, uint32_t *value)
{
    *value = ir_arg(v->m, v->id, index);
    return index < v->inst->count &&
           (!ir_arg_is_id(v->inst, index) || ir_const_index(v->m, *value, value));
}

static bool is_unsigned_variable(const Validator *v, Id id)
{
    enum {
        UNSIGNED = 6 /* the encoding */
    };
    uint32_t number = debug_number(v, id), encoding;
    Id type = ir_arg(v->m, id, FIRST + 1);
    if ((number != ExtDebugGlobalVariable && number != ExtDebugLocalVariable) ||
        debug_number(v, type) != ExtDebugTypeBasic)
        return false;
    encoding = ir_arg(v->m, type, FIRST + 2);
    return ir_arg_is_id(ir_inst(v->m, type), FIRST + 2) ? may_have_value(v, encoding, UNSIGNED)
                                                        : encoding == UNSIGNED;
}

/* Only the shader set has specialized lengths, and 0 for a runtime array. */
static bool is_array_length(const Validator *v, Id id)
{
    if (!has_trait(v, id, IS_CONSTANT))
        return is_unsigned_variable(v, id);
    return fits(v, id, INT) && ((ir_is_constant(v->m, id) && !is_zero(v, id)) ||
                                ir_ext_set(v->m, v->inst) == EXT_SET_SHADER_DEBUG_INFO);
}

static bool fits_letter(const Validator *v, Id id, char letter, const char **wanted)
{
    uint32_t op = ir_op(v->m, id), number = debug_number(v, id);
    bool is_word = has_trait(v, id, IS_CONSTANT) && fits(v, id, INT32);
    switch (letter) {
    case 's': *wanted = "an OpString"; return op == OpString;
    case 'l': /* a line and a column of the source before them */
    case 'c':
    case 'k': /* the components of a vector or the columns of a matrix */
    case 'u': *wanted = "a 32-bit integer constant"; return is_word && !op_is_spec_constant(op);
    case 'w': *wanted = "a 32-bit constant or specialization constant"; return is_word;
    case 'z':
        *wanted = "a size";
        return has_trait(v, id, IS_CONSTANT) || number == ExtDebugInfoNone;
    case 'n':
        *wanted = "an integer constant or an unsigned debug variable";
        return is_array_length(v, id);
    case 'v':
        *wanted = "a variable or a parameter";
        return op_is_variable(op) || op == OpFunctionParameter || v->rules->before_legalization;
    case 'f': *wanted = "a function"; return op == OpFunction;
    case 'B': *wanted = "a DebugTypeBasic"; return number == ExtDebugTypeBasic;
    case 'C': *wanted = "a DebugCompilationUnit"; return number == ExtDebugCompilationUnit;
    case 'D': *wanted = "a DebugFunction"; return number == ExtDebugFunction;
    case 'E': *wanted = "a DebugExpression"; return number == ExtDebugExpression;
    case 'F': *wanted = "a DebugSource"; return number == ExtDebugSource;
    case 'I': *wanted = "a DebugInlinedAt"; return number == ExtDebugInlinedAt;
    case 'L': *wanted = "a DebugLocalVariable"; return number == ExtDebugLocalVariable;
    case 'O': *wanted = "a DebugOperation"; return number == ExtDebugOperation;
    case 'Y': *wanted = "a DebugTypeFunction"; return number == ExtDebugTypeFunction;
    case 'T': *wanted = "a debug type"; return is_debug_type(number);
    case 'R': *wanted = "void or a debug type"; return op == OpTypeVoid || is_debug_type(number);
    case 'G':
        *wanted = "a DebugTypeComposite or a DebugFunction";
        return number == ExtDebugTypeComposite || number == ExtDebugFunction;
    case 'P':
        *wanted = "a template parameter";
        return number >= ExtDebugTypeTemplateParameter &&
               number <= ExtDebugTypeTemplateParameterPack;
    case 'S':
        *wanted = "a lexical scope";
        return number == ExtDebugCompilationUnit || number == ExtDebugFunction ||
               number == ExtDebugLexicalBlock || number == ExtDebugLexicalBlockDiscriminator ||
               number == ExtDebugTypeComposite;
    default: return true;
    }
}

/* The length of each line of a DebugSource's text, which the instructions after it may continue. */
static const WordVec *lines_of(Validator *v, Id source)
{
    Note *note = note_of(v, source);
    if (note->index)
        return &v->rules->sources.data[note->index - 1];
    WordVec lines = {0};
    bool line_is_open = false;
    for (Id id = source; id == source || debug_number(v, id) == ExtDebugSourceContinued;
         id = ir_inst(v->m, id)->next) {
        const Inst *text = ir_inst(v->m, ir_arg(v->m, id, FIRST + (id == source)));
        for (const char *at = text->op == OpString ? ir_string_arg(text, 0) : ""; *at;) {
            size_t length = strcspn(at, "\n");
            if (!line_is_open)
                vec_push(v->arena, &lines, 0);
            lines.data[lines.count - 1] += (uint32_t)length;
            line_is_open = !at[length];
            at += length + !line_is_open;
        }
    }
    vec_push(v->arena, &v->rules->sources, lines);
    note->index = v->rules->sources.count;
    return &v->rules->sources.data[note->index - 1];
}

/* Compilers get this wrong after a #line, and nothing but a debugger minds. */
static void check_position(Validator *v, Id source, uint32_t line_index, uint32_t column_index)
{
    uint32_t line, column;
    if (!is_strict(v) || debug_number(v, source) != ExtDebugSource ||
        !read_number(v, line_index, &line) || !line)
        return;
    const WordVec *lines = lines_of(v, source);
    if (lines->count && require(v, line <= lines->count, "the source has no line %u", line) &&
        read_number(v, column_index, &column))
        require(v, column <= lines->data[line - 1] + 1, "line %u of the source has no column %u",
                line, column);
}

static void check_debug_line(Validator *v)
{
    enum {
        FIRST_LINE = FIRST + 1,
        LAST_LINE,
        FIRST_COLUMN,
        LAST_COLUMN
    };
    uint32_t values[LAST_COLUMN + 1];
    for (uint32_t i = FIRST_LINE; i <= LAST_COLUMN; i++)
        if (!read_number(v, i, &values[i]))
            return;
    require(v, values[FIRST_LINE] || !is_strict(v), "lines are counted from 1");
    require(v,
            values[FIRST_LINE] < values[LAST_LINE] || (values[FIRST_LINE] == values[LAST_LINE] &&
                                                       values[FIRST_COLUMN] <= values[LAST_COLUMN]),
            "the range ends before it starts");
    check_position(v, v->inst->args[FIRST], FIRST_LINE, FIRST_COLUMN);
    check_position(v, v->inst->args[FIRST], LAST_LINE, LAST_COLUMN);
}

static void check_debug_operand(Validator *v, uint32_t index, char letter)
{
    Id id = v->inst->args[index];
    const char *wanted = NULL;
    uint32_t count;
    if (ir_arg_is_id(v->inst, index) && !fits_letter(v, id, letter, &wanted) &&
        !has_trait(v, id, IS_UNSOUND))
        reject(v, "operand %u, %s, must be %s", index - 1, ir_describe(v->m, id), wanted);
    if (letter == 'l')
        check_position(v, v->inst->args[index - 1], index, index + 1);
    if (letter == 'k' && read_number(v, index, &count))
        require(v,
                count && (count <= 4 || has_capability(v, CapabilityLongVectorEXT) ||
                          has_capability(v, CapabilityVector16)),
                "the count must be 1 to 4");
}

static void check_debug_operands(Validator *v)
{
    const Inst *inst = v->inst;
    ExtSet set = ir_ext_set(v->m, inst);
    uint32_t number = as_ext_inst(inst)->number;
    bool for_shaders = set == EXT_SET_SHADER_DEBUG_INFO;
    if (set == EXT_SET_DEBUG_INFO)
        return;
    require(v, ir_op(v->m, inst->type) == OpTypeVoid,
            "a debug instruction's result type must be void");
    if (number >= COUNT_OF(signatures) || !signatures[number].letters ||
        !require(v,
                 !for_shaders || REST_COUNT(inst, ExtInstOperands) >= signatures[number].required,
                 "operands are missing"))
        return;
    require(v, number < ExtDebugTypeVectorIdEXT || set_version(v) >= VERSION_OF_SIZED_TYPES,
            "this needs version %d of its set", VERSION_OF_SIZED_TYPES);
    const char *letter =
        !for_shaders && number == ExtDebugTypeMember ? "sTFlcSzz." : signatures[number].letters;
    for (uint32_t i = FIRST; i < inst->count && *letter; i++, letter += letter[1] != '*')
        check_debug_operand(v, i, *letter);
    if (number == ExtDebugLine)
        check_debug_line(v);
}

void check_debug_info(Validator *v)
{
    const Inst *inst = v->inst;
    uint32_t number = as_ext_inst(inst)->number, next = ir_op(v->m, inst->next);
    bool local = number == ExtDebugDeclare || number == ExtDebugValue ||
                 number == ExtDebugFunctionDefinition || number == ExtDebugScope ||
                 number == ExtDebugNoScope || number == ExtDebugLine || number == ExtDebugNoLine;
    check_debug_operands(v);
    if (number < COUNT_OF(signatures))
        require(v, local == (v->function != 0), "this debug instruction must be %s functions",
                local ? "inside" : "outside");
    if (ir_ext_set(v->m, inst) != EXT_SET_SHADER_DEBUG_INFO || !v->function)
        return;
    if (number == ExtDebugFunctionDefinition)
        require(v,
                inst->parent == ir_entry_block(v->m, v->function) &&
                    ir_arg(v->m, v->id, FIRST + 1) == v->function,
                "DebugFunctionDefinition must be in the first block of the function that it names");
    require(v, next != OpPhi && !op_is_variable(next),
            "debug instructions must come after a block's phis and variables");
}

static void check_mark(Validator *v, Id mark)
{
    if (!mark || v->facts[mark].traits)
        return;
    v->facts[mark].traits = IS_DEFINED;
    const Inst *inst = validator_enter(v, mark);
    /* An edited module keeps the marks of code that is gone, and so of what they name. */
    if (ir_is_erased(v->m, inst->type))
        return;
    ir_foreach_id(inst, ref)
        if (ir_is_erased(v->m, *ref))
            return;
    if (inst->op == OpLine)
        require(v, ir_op(v->m, inst->args[0]) == OpString, "the file must be an OpString");
    else if (ir_is_debug_info(v->m, inst))
        check_debug_operands(v);
}

void check_marks(Validator *v)
{
    vec_foreach(const Location, location, &v->m->locations) {
        check_mark(v, location->line);
        check_mark(v, location->debug_line);
        check_mark(v, location->scope);
        /* Marks that a later one overrides at once are in no location. */
        for (Id id = is_strict(v) ? location->verbatim : 0; id; id = ir_inst(v->m, id)->next)
            check_mark(v, id);
    }
}
