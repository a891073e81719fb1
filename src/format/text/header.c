#include "format/text/header.h"

#include "base/numerals.h"
#include "spirv/target.h"

/* By their numbers in Khronos' registry, spir-v.xml. */
static const char *const generators[] = {
    "Khronos",
    "LunarG",
    "Valve",
    "Codeplay",
    "NVIDIA",
    "ARM",
    "Khronos LLVM/SPIR-V Translator",
    "Khronos SPIR-V Tools Assembler",
    "Khronos Glslang Reference Front End",
    "Qualcomm",
    "AMD",
    "Intel",
    "Imagination",
    "Google Shaderc over Glslang",
    "Google spiregg",
    "Google rspirv",
    "X-LEGEND Mesa-IR/SPIR-V Translator",
    "Khronos SPIR-V Tools Linker",
    "Wine VKD3D Shader Compiler",
    "Tellusim Clay Shader Compiler",
    "W3C WebGPU Group WHLSL Shader Translator",
    "Google Clspv",
    "LLVM MLIR SPIR-V Serializer",
    "Google Tint Compiler",
    "Google ANGLE Shader Compiler",
    "Netease Games Messiah Shader Compiler",
    "Xenia Xenia Emulator Microcode Translator",
    "Embark Studios Rust GPU Compiler Backend",
    "gfx-rs community Naga",
    "Mikkosoft Productions MSP Shader Compiler",
    "SpvGenTwo community SpvGenTwo SPIR-V IR Tools",
    "Google Skia SkSL",
    "TornadoVM Beehive SPIRV Toolkit",
    "DragonJoker ShaderWriter",
    "Rayan Hatout SPIRVSmith",
    "Saarland University Shady",
    "Taichi Graphics Taichi",
    "heroseh Hero C Compiler",
    "Meta SparkSL",
    "SirLynix Nazara ShaderLang Compiler",
    "Khronos Slang Compiler",
    "Zig Software Foundation Zig Compiler",
    "Rendong Liang spq",
    "LLVM LLVM SPIR-V Backend",
    "Robert Konrad Kongruent",
    "Kitsunebi Games Nuvk SPIR-V Emitter and DLSL compiler",
    "Nintendo",
    "ARM",
    "Goopax",
    "Icyllis Milica Arc3D Shader Compiler",
};

static void put_field(Text *text, const char *before, uint32_t value)
{
    text_put(text, before);
    text_put_unsigned(text, value);
}

static uint32_t find_generator(const char *name, size_t length)
{
    for (uint32_t tool = 0; tool < COUNT_OF(generators); tool++)
        if (strlen(generators[tool]) == length && memcmp(generators[tool], name, length) == 0)
            return tool;
    return 0;
}

void header_put(Text *text, const TextHeader *header)
{
    uint32_t tool = header->generator >> 16;
    put_field(text, "; SPIR-V\n; Version: ", header->version >> 16 & 0xFF);
    put_field(text, ".", header->version >> 8 & 0xFF);
    text_put(text, "\n; Generator: ");
    /* Two tools have one name, which reads back as the first. */
    if (tool < COUNT_OF(generators) &&
        find_generator(generators[tool], strlen(generators[tool])) == tool)
        text_put(text, generators[tool]);
    else
        text_printf(text, "Unknown(%u)", tool);
    put_field(text, "; ", header->generator & 0xFFFF);
    put_field(text, "\n; Bound: ", header->bound);
    put_field(text, "\n; Schema: ", header->schema);
    text_put_char(text, '\n');
}

/* Moves past `word` and the blanks before it, if it comes next. */
static bool accept(const char **at, const char *word)
{
    *at += strspn(*at, " \t");
    bool found = starts_with(*at, word);
    *at += found ? strlen(word) : 0;
    return found;
}

/* Zero unless a number of at most `width` bits comes next. */
static uint32_t accept_number(const char **at, uint32_t width)
{
    *at += strspn(*at, " \t");
    size_t length = strspn(*at, "0123456789");
    uint64_t value;
    NumeralStatus status = numeral_parse_integer(*at, length, width, false, &value);
    *at += length;
    return status == NUMERAL_OK ? (uint32_t)value : 0;
}

static uint32_t parse_version(const char *at)
{
    uint32_t major = accept_number(&at, 8);
    uint32_t version = major == 1 && accept(&at, ".") ? VERSION(1, accept_number(&at, 8)) : 0;
    return version <= VERSION(1, 6) ? version : 0;
}

static uint32_t parse_generator(const char *at)
{
    uint32_t tool =
        accept(&at, "Unknown(") ? accept_number(&at, 16) : find_generator(at, strcspn(at, ";\n"));
    at += strcspn(at, ";\n");
    return accept(&at, ";") ? tool << 16 | accept_number(&at, 16) : 0;
}

TextHeader header_parse(const char *text)
{
    TextHeader header = {0};
    for (const char *at = text;; at += strcspn(at, "\n")) {
        at += strspn(at, " \t\r\n");
        if (!accept(&at, ";"))
            return header;
        if (accept(&at, "Version:"))
            header.version = parse_version(at);
        else if (accept(&at, "Generator:"))
            header.generator = parse_generator(at);
        else if (accept(&at, "Bound:"))
            header.bound = accept_number(&at, 32);
        else if (accept(&at, "Schema:"))
            header.schema = accept_number(&at, 32);
    }
}
