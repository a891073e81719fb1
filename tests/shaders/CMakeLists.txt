# The target `shaders` compiles NAME.STAGE to shaders/NAME.STAGE.spv in the build folder, and a few
# of them again to shaders-debug/NAME.STAGE.g.spv and .gVS.spv with those flags. A line
# "// target: ENV" in a source names its environment; the default is Vulkan 1.0.

find_program(SPVKIT_GLSLANG NAMES glslang glslangValidator
             HINTS ${SPVKIT_TOOLS}/tools/bin ${SPVKIT_TOOLS}/unpacked/bin)
add_custom_target(shaders ALL)
if(NOT SPVKIT_GLSLANG)
    return()
endif()

file(GLOB includes CONFIGURE_DEPENDS *.glsl)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     *.vert *.tesc *.tese *.geom *.frag *.comp *.task *.mesh
     *.rgen *.rint *.rahit *.rchit *.rmiss *.rcall)
set(debugged pbr.vert pbr.frag post.frag particles.comp widths.comp linked_list.comp path.rahit)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/shaders ${PROJECT_BINARY_DIR}/shaders-debug)

function(compile_shader source output)
    file(STRINGS ${source} line REGEX "^// target: ")
    string(REPLACE "// target: " "" environment "${line}")
    if(NOT environment)
        set(environment vulkan1.0)
    endif()
    set(output ${PROJECT_BINARY_DIR}/${output})
    add_custom_command(OUTPUT ${output}
        COMMAND ${SPVKIT_GLSLANG} --quiet --target-env ${environment} ${ARGN} ${source} -o ${output}
        DEPENDS ${source} ${includes}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        VERBATIM)
    target_sources(shaders PRIVATE ${output})
endfunction()

foreach(source IN LISTS sources)
    compile_shader(${source} shaders/${source}.spv)
endforeach()
foreach(source IN LISTS debugged)
    compile_shader(${source} shaders-debug/${source}.g.spv -g)
    compile_shader(${source} shaders-debug/${source}.gVS.spv -gVS)
endforeach()
