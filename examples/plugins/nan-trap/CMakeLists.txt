cmake_minimum_required(VERSION 3.20)
project(nan-trap LANGUAGES C)

if(NOT TARGET spvkit::headers)
    find_package(spvkit REQUIRED)
endif()
find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)

set(library ${CMAKE_CURRENT_BINARY_DIR}/trap.spv)
add_custom_command(OUTPUT ${library} DEPENDS trap.glsl VERBATIM
    COMMAND ${GLSLANG} -V --quiet --no-link -S frag ${CMAKE_CURRENT_SOURCE_DIR}/trap.glsl
            -o ${library})

spvkit_add_plugin(nan-trap nan-trap.c EMBED ${library})
target_compile_features(nan-trap PRIVATE c_std_99)
