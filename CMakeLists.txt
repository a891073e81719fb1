cmake_minimum_required(VERSION 3.18)
project(spvkit VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A fast SPIR-V optimizer, linker and toolchain")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" spvkit_is_top_level)
option(SPVKIT_BUILD_SHARED "Build the shared library" ${spvkit_is_top_level})
option(SPVKIT_BUILD_EXAMPLES "Build the examples" ${spvkit_is_top_level})
option(SPVKIT_BUILD_TESTS "Build the tests and benchmarks" OFF)
option(SPVKIT_WERROR "Treat compiler warnings as errors" OFF)
option(SPVKIT_DEBUG_CHECKS "Keep assertions, and validate after each pass" OFF)
set(SPVKIT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(spvkit_is_top_level)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    set(CMAKE_C_FLAGS_QUICK "-O1 -g1")
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(cmake/Flags.cmake)
find_package(Threads REQUIRED)

# The library is compiled once. Its hidden symbols are open to the program and to unit tests
# through spvkit_internal.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
add_library(spvkit_objects OBJECT ${library_sources})
target_include_directories(spvkit_objects PRIVATE include src)
target_compile_definitions(spvkit_objects PRIVATE SPVKIT_VERSION="${PROJECT_VERSION}")
set_target_properties(spvkit_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)

function(spvkit_add_library target type)
    add_library(${target} ${type} $<TARGET_OBJECTS:spvkit_objects>)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

spvkit_add_library(spvkit_internal STATIC)
target_include_directories(spvkit_internal INTERFACE ${PROJECT_SOURCE_DIR}/src)

spvkit_add_library(spvkit_static STATIC)
set_target_properties(spvkit_static PROPERTIES OUTPUT_NAME spvkit)
add_library(spvkit::spvkit ALIAS spvkit_static)

if(SPVKIT_BUILD_SHARED)
    spvkit_add_library(spvkit_shared SHARED)
    set_target_properties(spvkit_shared PROPERTIES
        OUTPUT_NAME spvkit VERSION ${PROJECT_VERSION} SOVERSION 0)
    add_library(spvkit::shared ALIAS spvkit_shared)
endif()

file(GLOB program_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(spvkit ${program_sources})
target_link_libraries(spvkit PRIVATE spvkit_internal)

if(SPVKIT_BUILD_EXAMPLES)
    spvkit_add_subdirectories(examples)
endif()
if(SPVKIT_BUILD_TESTS)
    enable_testing()
    include(cmake/Testing.cmake)
    spvkit_add_subdirectories(tests)
    add_subdirectory(bench)
endif()
