#!/bin/sh
# What `make demo` shows: each job on bundled shaders, before and after. Usage: run.sh BUILD
#
# The .spv files here are `glslang -V` of fade.frag and of tests/shaders/pbr.*.
set -e
root=$(cd "$(dirname "$0")/../.." && pwd)
cd "${1:?name the build folder}"
PATH=$PWD:$PATH
rm -rf demo
mkdir demo
cp "$root"/examples/demo/*.spv "$root"/tests/hlsl/library/math_*.dxil \
    "$root"/tests/hlsl/stages/lit_ps.dxil examples/plugins/safe-pow.so demo
cd demo

title() {
    printf '\n== %s\n\n' "$1"
}

show() {
    echo "\$ $*"
    "$@"
}

# The instructions inside functions.
code() {
    spvkit dis "$1" | sed -n '/= OpFunction /,/OpFunctionEnd/p' | sed 's/^ */    /'
}

size() {
    label=$1
    shift
    printf '%-7s %5d instructions %7d bytes\n' "$label:" \
        "$(for file; do code "$file"; done | wc -l)" "$(cat "$@" | wc -c)"
}

title "Optimize a small shader"
show spvkit opt -O fade.frag.spv -o fade.opt.spv
echo before: && code fade.frag.spv
echo after: && code fade.opt.spv

title "Optimize a PBR material"
show spvkit opt -O pbr.frag.spv -o pbr.opt.spv
size before pbr.frag.spv
size after pbr.opt.spv

title "Run a pass of your own inside -O: pow(x, y) becomes pow(abs(x), y)"
show spvkit opt -O --plugin safe-pow.so --insert safe-pow@before-cleanup fade.frag.spv -o safe.spv
echo after: && code safe.spv

title "Optimize a vertex and a fragment shader as one pipeline"
show spvkit pipeline pbr.vert.spv pbr.frag.spv --out-dir together

title "Translate a Direct3D 12 pixel shader"
show spvkit dxil -O lit_ps.dxil -o lit_ps.spv
printf 'before: %26d bytes of DXIL\n' "$(wc -c <lit_ps.dxil)"
size after lit_ps.spv

title "Link a compute shader to a library, and optimize across them"
spvkit dxil math_caller.dxil math_exports.dxil --out-dir .
show spvkit link math_caller.spv math_exports.spv -O -o linked.spv
size before math_caller.spv math_exports.spv
size after linked.spv

echo
show spvkit val --target-env vulkan1.3 fade.opt.spv pbr.opt.spv safe.spv together \
    lit_ps.spv linked.spv
echo "All results are valid. They are in $PWD."
