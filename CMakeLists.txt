cmake_minimum_required(VERSION 3.20)
project(spvkit VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A fast SPIR-V optimizer, linker and toolchain")

include(CMakeDependentOption)
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" spvkit_is_top_level)
option(SPVKIT_BUILD_SHARED "Build the shared library" ${spvkit_is_top_level})
option(SPVKIT_BUILD_EXAMPLES "Build the examples" ${spvkit_is_top_level})
option(SPVKIT_INSTALL "Make the rules to install and package" ${spvkit_is_top_level})
option(SPVKIT_KHRONOS_LINKS "Install links named spirv-opt, spirv-val and so on" OFF)
option(SPVKIT_BUILD_TESTS "Build the tests and benchmarks" OFF)
option(SPVKIT_WERROR "Treat compiler warnings as errors" OFF)
option(SPVKIT_DEBUG_CHECKS "Keep assertions, and validate after each pass" OFF)
cmake_dependent_option(SPVKIT_PREFIX_SYMBOLS "Keep internal symbols apart from a user's" ON
                       "NOT SPVKIT_DEBUG_CHECKS" OFF)
set(SPVKIT_SPIRV_HEADERS "" CACHE PATH "A newer SPIRV-Headers to take the grammar from")
set(SPVKIT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(spvkit_is_top_level)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    set(CMAKE_C_FLAGS_QUICK "-O1 -g1")
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(cmake/Flags.cmake)
include(cmake/Symbols.cmake)
find_package(Threads REQUIRED)

set(published_targets)

# Gives a target the name spvkit::NAME, both here and once installed.
macro(spvkit_publish target name)
    if("${target}" STREQUAL spvkit)
        add_executable(spvkit::${name} ALIAS ${target})
    else()
        add_library(spvkit::${name} ALIAS ${target})
    endif()
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    list(APPEND published_targets ${target})
endmacro()

# Both libraries are made of one set of objects.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.c)
list(FILTER library_sources EXCLUDE REGEX "^src/cli/")
if(SPVKIT_SPIRV_HEADERS)
    include(cmake/Grammar.cmake)
endif()
add_library(spvkit_objects OBJECT ${library_sources})
target_include_directories(spvkit_objects PRIVATE include ${spvkit_grammar_dir} src)
target_compile_definitions(spvkit_objects PRIVATE SPVKIT_VERSION="${PROJECT_VERSION}")
set_target_properties(spvkit_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    set_source_files_properties(src/api/job.c PROPERTIES COMPILE_OPTIONS -fexceptions)
endif()

add_library(spvkit_headers INTERFACE)
target_include_directories(spvkit_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
spvkit_publish(spvkit_headers headers)

add_library(spvkit_static STATIC $<TARGET_OBJECTS:spvkit_objects>)
target_link_libraries(spvkit_static PUBLIC spvkit_headers PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(spvkit_static PROPERTIES OUTPUT_NAME spvkit)
spvkit_publish(spvkit_static spvkit)

if(SPVKIT_BUILD_SHARED)
    add_library(spvkit_shared SHARED $<TARGET_OBJECTS:spvkit_objects>)
    target_link_libraries(spvkit_shared
        PUBLIC spvkit_headers PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    # With MSVC the prefix keeps its files apart from those of the static library and the program.
    set_target_properties(spvkit_shared PROPERTIES OUTPUT_NAME spvkit PREFIX lib IMPORT_PREFIX lib
                          VERSION ${PROJECT_VERSION} SOVERSION 0)
    if(WIN32)
        spvkit_export_public_symbols(spvkit_shared)
    endif()
    spvkit_publish(spvkit_shared shared)
endif()

# The static library with its internals in view: for the program, tests and benchmarks.
add_library(spvkit_internal INTERFACE)
target_include_directories(spvkit_internal INTERFACE ${spvkit_grammar_dir} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(spvkit_internal INTERFACE spvkit_static)
if(SPVKIT_PREFIX_SYMBOLS)
    spvkit_prefix_internal_symbols(prefix_option ${library_sources})
    target_compile_options(spvkit_objects PRIVATE ${prefix_option})
    target_compile_options(spvkit_internal INTERFACE ${prefix_option})
endif()

file(GLOB command_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/cli/*.c)
list(REMOVE_ITEM command_sources src/cli/main.c)
add_library(spvkit_commands OBJECT ${command_sources})
target_link_libraries(spvkit_commands PUBLIC spvkit_internal)

add_executable(spvkit src/cli/main.c)
target_link_libraries(spvkit PRIVATE spvkit_commands)
if(MINGW)
    target_link_options(spvkit PRIVATE -municode -static)
elseif(MSVC)
    target_link_options(spvkit PRIVATE wsetargv.obj) # expands *.spv
endif()
spvkit_publish(spvkit program)

include(cmake/SpvkitShaders.cmake)
if(SPVKIT_INSTALL)
    include(cmake/Install.cmake)
endif()
if(SPVKIT_BUILD_EXAMPLES)
    spvkit_add_subdirectories(examples project) # that one is built against an installed spvkit
endif()
if(SPVKIT_BUILD_TESTS)
    enable_testing()
    include(cmake/Testing.cmake)
    spvkit_add_subdirectories(tests)
    add_subdirectory(bench)
endif()
