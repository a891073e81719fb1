# The benchmarks use fork and getrusage.
if(NOT UNIX)
    return()
endif()

add_executable(bench_measure process/measure.c)
target_link_libraries(bench_measure PRIVATE spvkit_internal)
add_executable(bench_nothing process/nothing.c)
set_target_properties(bench_measure bench_nothing PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(peer ${SPVKIT_TOOLS}/tools)
find_library(SPVKIT_PEER_CORE SPIRV-Tools PATHS ${peer}/lib NO_DEFAULT_PATH)
find_library(SPVKIT_PEER_OPT SPIRV-Tools-opt PATHS ${peer}/lib NO_DEFAULT_PATH)
if(NOT SPVKIT_PEER_CORE OR NOT SPVKIT_PEER_OPT)
    add_custom_target(bench_compare
        COMMAND ${CMAKE_COMMAND} -E echo "This needs the pinned libSPIRV-Tools: see CONTRIBUTING.md"
        COMMAND ${CMAKE_COMMAND} -E false)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(bench_compare ${sources})
target_include_directories(bench_compare SYSTEM PRIVATE ${peer}/include)
target_link_libraries(bench_compare PRIVATE spvkit_internal ${SPVKIT_PEER_OPT} ${SPVKIT_PEER_CORE})
# The peer brings its own, newer C++ library.
target_link_options(bench_compare PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--allow-shlib-undefined>)
set_target_properties(bench_compare PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
