#include "validate/khronos.h"

#include "spirv/target.h"

/* The part of libspirv.h's stable C interface that validation takes. */
typedef struct PeerBinary {
    const uint32_t *words;
    size_t count;
} PeerBinary;

typedef struct PeerDiagnostic {
    size_t line, column, index;
    char *error;
} PeerDiagnostic;

typedef struct Peer {
    bool (*parse_target)(const char *name, int *target);
    void *(*create_context)(int target);
    void (*destroy_context)(void *context);
    void *(*create_options)(void);
    void (*destroy_options)(void *options);
    int (*validate)(void *context, void *options, const PeerBinary *binary,
                    PeerDiagnostic **diagnostic);
    void (*destroy_diagnostic)(PeerDiagnostic *diagnostic);
} Peer;

Library *khronos_open(Arena *arena, const char **error)
{
#if defined(_WIN32)
    static const char *const names[] = {"SPIRV-Tools.dll", "SPIRV-Tools-shared.dll"};
#elif defined(__APPLE__)
    static const char *const names[] = {"libSPIRV-Tools.dylib", "libSPIRV-Tools-shared.dylib"};
#else
    static const char *const names[] = {"libSPIRV-Tools.so", "libSPIRV-Tools-shared.so"};
#endif
    Library *library = library_open_installed(arena, names[1], error);
    return library ? library : library_open_installed(arena, names[0], error);
}

static bool find_functions(Library *library, Peer *peer)
{
    *peer = (Peer){(bool (*)(const char *, int *))library_function(library, "spvParseTargetEnv"),
                   (void *(*)(int))library_function(library, "spvContextCreate"),
                   (void (*)(void *))library_function(library, "spvContextDestroy"),
                   (void *(*)(void))library_function(library, "spvValidatorOptionsCreate"),
                   (void (*)(void *))library_function(library, "spvValidatorOptionsDestroy"),
                   (int (*)(void *, void *, const PeerBinary *, PeerDiagnostic **))library_function(
                       library, "spvValidateWithOptions"),
                   (void (*)(PeerDiagnostic *))library_function(library, "spvDiagnosticDestroy")};
    return peer->parse_target && peer->create_context && peer->destroy_context &&
           peer->create_options && peer->destroy_options && peer->validate &&
           peer->destroy_diagnostic;
}

static void set_flags(Library *library, void *options, uint32_t flags)
{
    static const struct {
        uint32_t flag;
        const char *setter;
    } table[] = {
        {SPK_RELAX_BLOCK_LAYOUT, "spvValidatorOptionsSetRelaxBlockLayout"},
        {SPK_UNIFORM_BUFFER_STANDARD_LAYOUT, "spvValidatorOptionsSetUniformBufferStandardLayout"},
        {SPK_SCALAR_BLOCK_LAYOUT, "spvValidatorOptionsSetScalarBlockLayout"},
        {SPK_WORKGROUP_SCALAR_BLOCK_LAYOUT, "spvValidatorOptionsSetWorkgroupScalarBlockLayout"},
        {SPK_SKIP_BLOCK_LAYOUT, "spvValidatorOptionsSetSkipBlockLayout"},
        {SPK_RELAX_LOGICAL_POINTER, "spvValidatorOptionsSetRelaxLogicalPointer"},
        {SPK_RELAX_STRUCT_STORE, "spvValidatorOptionsSetRelaxStoreStruct"},
        {SPK_ALLOW_LOCAL_SIZE_ID, "spvValidatorOptionsSetAllowLocalSizeId"},
        {SPK_ALLOW_OFFSET_TEXTURE_OPERAND, "spvValidatorOptionsSetAllowOffsetTextureOperand"},
        {SPK_ALLOW_VULKAN_32_BIT_BITWISE, "spvValidatorOptionsSetAllowVulkan32BitBitwise"},
        {SPK_BEFORE_HLSL_LEGALIZATION, "spvValidatorOptionsSetBeforeHlslLegalization"}};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        LibraryFunction set =
            flags & table[i].flag ? library_function(library, table[i].setter) : NULL;
        if (set)
            ((void (*)(void *, bool))set)(options, true);
    }
}

static void set_options(Library *library, void *options, const Context *context)
{
    static const char *const layout_setters[DESCRIPTOR_KINDS] = {
        [SPK_DESCRIPTOR_BUFFER] = "spvValidatorOptionsSetBufferDescriptorLayout",
        [SPK_DESCRIPTOR_IMAGE] = "spvValidatorOptionsSetImageDescriptorLayout",
        [SPK_DESCRIPTOR_SAMPLER] = "spvValidatorOptionsSetSamplerDescriptorLayout",
        [SPK_DESCRIPTOR_TENSOR] = "spvValidatorOptionsSetTensorDescriptorLayout"};
    set_flags(library, options, context->flags);
    /* Our limits have the library's numbers. */
    LibraryFunction set = library_function(library, "spvValidatorOptionsSetUniversalLimit");
    for (int limit = 0; set && limit < LIMIT_KINDS; limit++)
        ((void (*)(void *, int, uint32_t))set)(options, limit, context->limits[limit]);
    for (int kind = 0; kind < DESCRIPTOR_KINDS; kind++) {
        DescriptorLayout layout = context->descriptor_layouts[kind];
        set = layout.size ? library_function(library, layout_setters[kind]) : NULL;
        if (set)
            ((void (*)(void *, uint32_t, uint32_t))set)(options, layout.size, layout.alignment);
    }
}

static void copy_as_one_line(KhronosAnswer *answer, const char *text)
{
    size_t size = 0;
    for (; *text && size + 1 < sizeof answer->message; text++) {
        bool is_space = *text == ' ' || *text == '\n';
        if (!is_space)
            answer->message[size++] = *text;
        else if (text[1] && text[1] != ' ' && text[1] != '\n')
            answer->message[size++] = ' ';
    }
    answer->message[size] = '\0';
}

KhronosAnswer khronos_ask(Library *library, const Context *context, const uint32_t *words,
                          uint32_t count)
{
    Peer peer;
    int target;
    if (!find_functions(library, &peer) || !peer.parse_target(context->target->name, &target))
        return (KhronosAnswer){KHRONOS_UNUSABLE, "it is too old for this target environment"};
    void *peer_context = peer.create_context(target), *options = peer.create_options();
    set_options(library, options, context);

    KhronosAnswer answer = {KHRONOS_VALID, ""};
    PeerDiagnostic *diagnostic = NULL;
    if (peer.validate(peer_context, options, &(PeerBinary){words, count}, &diagnostic) != 0) {
        answer.verdict = KHRONOS_INVALID;
        copy_as_one_line(&answer, diagnostic ? diagnostic->error : "it gives no reason");
    }
    peer.destroy_diagnostic(diagnostic);
    peer.destroy_options(options);
    peer.destroy_context(peer_context);
    return answer;
}

bool khronos_validate(Context *context, const uint32_t *words, uint32_t count)
{
    const char *error;
    Library *library = khronos_open(&context->arena, &error);
    if (!library) {
        report(context, SPK_WARNING, "libSPIRV-Tools was not asked: %s", error);
        return true;
    }
    /* Reporting may leave the job, so the library is closed first. */
    KhronosAnswer answer = khronos_ask(library, context, words, count);
    library_close(library);
    if (answer.verdict == KHRONOS_UNUSABLE)
        report(context, SPK_WARNING, "libSPIRV-Tools was not asked: %s", answer.message);
    else if (answer.verdict == KHRONOS_INVALID)
        report(context, SPK_ERROR, "libSPIRV-Tools says: %s", answer.message);
    return answer.verdict != KHRONOS_INVALID;
}
