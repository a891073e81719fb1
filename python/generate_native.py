#!/usr/bin/env python3
"""Has cffi write the C source of spvkit._native from the public headers: generate_native.py OUT"""

import re
import sys
from pathlib import Path

import cffi

HEADERS = Path(__file__).resolve().parents[1] / "include/spvkit"

CALLBACKS = """
extern "Python" {
    void on_diagnostic(void *, const spk_diagnostic *);
    void on_text(void *, const char *, size_t);
    void on_picture(void *, const char *, const void *, size_t);
    const spk_plugin *get_plugin(const spk_host *);
    bool try_pass(spk_pass *);
    bool try_remap(spk_dxil_binding *);
}
void run_pass(spk_pass *);
void remap(void *, spk_dxil_binding *);
spk_status optimize_bytes(spk_context *, const spk_recipe *, const char *, size_t, spk_buffer *);
"""

# A callback that raises returns false, even if Python is in no state to run a handler. These then
# fail the job, so that it can never go on as if the callback had done its work.
SOURCE = """
#include <spvkit/plugin.h>
#include <spvkit/spvkit.h>

static bool try_pass(spk_pass *pass);
static bool try_remap(spk_dxil_binding *binding);

static void run_pass(spk_pass *pass)
{
    if (!try_pass(pass))
        pass->report(pass, SPK_REPORT_ERROR, 0, "the pass raised an exception");
}

static void remap(void *user, spk_dxil_binding *binding)
{
    (void)user;
    if (!try_remap(binding))
        binding->binding = UINT32_MAX;
}

static spk_status optimize_bytes(spk_context *context, const spk_recipe *recipe, const char *data,
                                 size_t size, spk_buffer *output)
{
    return spk_optimize(context, recipe, &(spk_input){data, size, NULL}, output);
}
"""

# What cffi's parser, which has no preprocessor, must not see.
NOT_DECLARATIONS = [
    r"/\*(?s:.*?)\*/",
    r"^#ifdef __cplusplus$(?s:.*?)^#(else|endif)$",
    r"^#(.*\\\n)*.*",
    r"\bSPK_API\b|\bSPK_PRINTF_LIKE\(.*?\)",
]


def declarations(header: str, seen: set[str]) -> str:
    """Those of a header, after those of the headers that it includes."""
    if header in seen:
        return ""
    seen.add(header)
    text = (HEADERS / header).read_text(encoding="utf-8")
    included = re.findall(r'^#include "(.*)"', text, re.MULTILINE)
    for pattern in NOT_DECLARATIONS:
        text = re.sub(pattern, "", text, flags=re.MULTILINE)
    return "".join(declarations(name, seen) for name in included) + text


def main() -> None:
    seen: set[str] = set()
    abi = "#define SPK_PLUGIN_ABI ...\n"
    builder = cffi.FFI()
    builder.cdef(abi + declarations("plugin.h", seen) + declarations("spvkit.h", seen) + CALLBACKS)
    builder.set_source("spvkit._native", SOURCE)
    builder.emit_c_code(sys.argv[1])


if __name__ == "__main__":
    main()
