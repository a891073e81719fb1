# Each plugin is a project of its own, which can be copied out of this tree and built there.
set(SPVKIT_INCLUDE_DIR ${PROJECT_SOURCE_DIR}/include)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(bounds-check)
add_subdirectory(perf-lint)
add_subdirectory(safe-pow)

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
    add_subdirectory(zero-locals)
endif()
