/* Line marks, and the operands of NonSemantic.Shader.DebugInfo.100. */
#include "validate/rules/rules.h"

/* A letter for each operand (see `fits_letter`), and a star if the last may repeat. */
typedef struct DebugSignature {
    uint8_t required;
    const char *letters;
} DebugSignature;

static const DebugSignature signatures[] = {[ExtDebugCompilationUnit] = {4, "uuFu"},
                                            [ExtDebugTypeBasic] = {4, "s.uu."},
                                            [ExtDebugTypePointer] = {3, "Tuu"},
                                            [ExtDebugTypeQualifier] = {2, "Tu"},
                                            [ExtDebugTypeArray] = {1, "T."},
                                            [ExtDebugTypeVector] = {2, "Tu"},
                                            [ExtDebugTypeMatrix] = {3, "Tu."},
                                            [ExtDebugTypedef] = {6, "sTFuuS"},
                                            [ExtDebugTypeFunction] = {2, "u.T*"},
                                            [ExtDebugTypeEnum] = {8, "sTFuuS.u."},
                                            [ExtDebugTypeComposite] = {9, "suFuuSs.u."},
                                            [ExtDebugTypeMember] = {8, "sTFuu..u."},
                                            [ExtDebugTypeTemplateParameter] = {6, "sT.Fuu"},
                                            [ExtDebugGlobalVariable] = {9, "sTFuuSs.u."},
                                            [ExtDebugFunctionDeclaration] = {8, "sTFuuSsu"},
                                            [ExtDebugFunction] = {9, "sTFuuSsuu."},
                                            [ExtDebugLexicalBlock] = {4, "FuuSs"},
                                            [ExtDebugScope] = {1, "SI"},
                                            [ExtDebugInlinedAt] = {2, "uSI"},
                                            [ExtDebugLocalVariable] = {7, "sTFuuSuu"},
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

static bool fits_letter(const Validator *v, Id id, char letter, const char **wanted)
{
    const Inst *inst = ir_inst(v->m, id);
    uint32_t number = ir_is_debug_info(v->m, inst) ? inst->args[1] : UINT32_MAX;
    switch (letter) {
    case 's': *wanted = "an OpString"; return inst->op == OpString;
    case 'u':
        *wanted = "a 32-bit integer constant";
        return has_trait(v, id, IS_CONSTANT) && fits(v, id, INT32);
    case 'v':
        *wanted = "a variable or a parameter";
        return op_is_variable(inst->op) || inst->op == OpFunctionParameter ||
               v->rules->before_legalization;
    case 'f': *wanted = "a function"; return inst->op == OpFunction;
    case 'C': *wanted = "a DebugCompilationUnit"; return number == ExtDebugCompilationUnit;
    case 'D': *wanted = "a DebugFunction"; return number == ExtDebugFunction;
    case 'E': *wanted = "a DebugExpression"; return number == ExtDebugExpression;
    case 'F': *wanted = "a DebugSource"; return number == ExtDebugSource;
    case 'I': *wanted = "a DebugInlinedAt"; return number == ExtDebugInlinedAt;
    case 'L': *wanted = "a DebugLocalVariable"; return number == ExtDebugLocalVariable;
    case 'O': *wanted = "a DebugOperation"; return number == ExtDebugOperation;
    case 'S':
        *wanted = "a lexical scope";
        return number == ExtDebugCompilationUnit || number == ExtDebugFunction ||
               number == ExtDebugLexicalBlock || number == ExtDebugLexicalBlockDiscriminator ||
               number == ExtDebugTypeComposite;
    case 'T':
        *wanted = "a debug type";
        return number == ExtDebugInfoNone ||
               (number >= ExtDebugTypeBasic && number <= ExtDebugTypeTemplateParameterPack) ||
               (number >= ExtDebugTypeMatrix && number != UINT32_MAX);
    default: return true;
    }
}

static void check_debug_operands(Validator *v)
{
    const Inst *inst = v->inst;
    uint32_t number = inst->args[1];
    require(v, ir_op(v->m, inst->type) == OpTypeVoid,
            "a debug instruction's result type must be void");
    if (number >= COUNT_OF(signatures) || !signatures[number].letters ||
        !require(v, inst->count - 2u >= signatures[number].required, "operands are missing"))
        return;
    const char *letter = signatures[number].letters, *wanted = NULL;
    for (uint32_t i = 2; i < inst->count && *letter; i++, letter += letter[1] != '*')
        if (!fits_letter(v, inst->args[i], *letter, &wanted) &&
            !has_trait(v, inst->args[i], IS_UNSOUND))
            reject(v, "operand %u, %s, must be %s", i - 1, ir_describe(v->m, inst->args[i]),
                   wanted);
}

static void check_debug_line(Validator *v)
{
    uint32_t values[4]; /* the first and last line, and the first and last column */
    for (uint32_t i = 0; i < COUNT_OF(values); i++)
        if (!ir_const_index(v->m, ir_arg(v->m, v->id, 3 + i), &values[i]))
            return;
    require(v, values[0] < values[1] || (values[0] == values[1] && values[2] <= values[3]),
            "the range ends before it starts");
}

void check_debug_info(Validator *v)
{
    const Inst *inst = v->inst;
    uint32_t number = inst->args[1], next = ir_op(v->m, inst->next);
    bool local = number == ExtDebugDeclare || number == ExtDebugValue ||
                 number == ExtDebugFunctionDefinition || number == ExtDebugScope ||
                 number == ExtDebugNoScope || number == ExtDebugLine || number == ExtDebugNoLine;
    check_debug_operands(v);
    if (number < COUNT_OF(signatures))
        require(v, local == (v->function != 0), "this debug instruction must be %s functions",
                local ? "inside" : "outside");
    if (number == ExtDebugFunctionDefinition && v->function)
        require(v,
                inst->parent == ir_entry_block(v->m, v->function) &&
                    ir_arg(v->m, v->id, 3) == v->function,
                "DebugFunctionDefinition must be in the first block of the function that it names");
    require(v, !v->function || (next != OpPhi && !op_is_variable(next)),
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
    if (ir_ext_set(v->m, inst) != EXT_SET_SHADER_DEBUG_INFO)
        return;
    check_debug_operands(v);
    if (inst->args[1] == ExtDebugLine)
        check_debug_line(v);
}

void check_marks(Validator *v)
{
    vec_foreach(const Location, location, &v->m->locations) {
        check_mark(v, location->line);
        check_mark(v, location->debug_line);
        check_mark(v, location->scope);
    }
}
