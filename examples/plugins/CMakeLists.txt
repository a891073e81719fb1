# Each plugin is a project of its own, which can be copied out of this tree and built there.
set(SPVKIT_INCLUDE_DIR ${PROJECT_SOURCE_DIR}/include)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(bounds-check)
add_subdirectory(divergent-derivatives)
add_subdirectory(perf-lint)
add_subdirectory(safe-pow)

# This one's build runs spvkit, and a glslang that can make libraries.
find_program(GLSLANG NAMES glslang glslangValidator
             HINTS ${SPVKIT_TOOLS}/tools/bin ${PROJECT_SOURCE_DIR}/.tools/tools/bin)
if(GLSLANG AND NOT CMAKE_CROSSCOMPILING)
    execute_process(COMMAND ${GLSLANG} -h OUTPUT_VARIABLE help)
    if(help MATCHES "--no-link")
        add_subdirectory(nan-trap)
    endif()
endif()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
    add_subdirectory(zero-locals)
endif()
