# A project that uses spvkit. Copy it anywhere, and configure it with one of
#
#   -DCMAKE_PREFIX_PATH=PREFIX    to use an installed spvkit
#   -DSPVKIT_GIT=URL              to fetch and build one
cmake_minimum_required(VERSION 3.20)
project(game LANGUAGES C)

if(SPVKIT_GIT)
    include(FetchContent)
    FetchContent_Declare(spvkit GIT_REPOSITORY ${SPVKIT_GIT} GIT_TAG main)
    FetchContent_MakeAvailable(spvkit)
else()
    find_package(spvkit 0.1 REQUIRED)
endif()

find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)
set(out ${CMAKE_CURRENT_BINARY_DIR})
foreach(source surface.vert surface.frag lighting.frag)
    add_custom_command(OUTPUT ${source}.spv DEPENDS ${source} VERBATIM
        COMMAND ${GLSLANG} -V --quiet --keep-uncalled ${CMAKE_CURRENT_SOURCE_DIR}/${source}
                -o ${source}.spv)
    list(APPEND compiled ${source}.spv)
endforeach()
add_custom_target(compiled DEPENDS ${compiled})

spvkit_add_plugin(half_samples half_samples.c)

# The library's shade() takes the place of the fragment shader's stub.
spvkit_make_library(lighting INPUTS ${out}/lighting.frag.spv OUTPUT lighting.spv
                    FLAGS --export shade --drop-entry-points DEPENDS compiled)
spvkit_link_shaders(linked INPUTS ${out}/surface.frag.spv ${out}/lighting.spv
                    OUTPUT linked/surface.frag.spv FLAGS --override shade DEPENDS compiled)

# Only now is it known that nothing reads the tangent, so the vertex shader can stop making it.
spvkit_optimize_pipeline(surface INPUTS ${out}/surface.vert.spv ${out}/linked/surface.frag.spv
                         OUTPUT_DIR release REPORT release/surface.json
                         PLUGINS half_samples RECIPE release.recipe DEPENDS compiled)

# A shader on its own.
spvkit_optimize_shaders(unlit INPUTS ${out}/surface.frag.spv OUTPUT_DIR unlit
                        PLUGINS half_samples RECIPE release.recipe DEPENDS compiled)

# The same from C, as an editor would do it.
add_executable(optimize optimize.c)
target_link_libraries(optimize PRIVATE spvkit::spvkit)
