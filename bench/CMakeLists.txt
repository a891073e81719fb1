# The benchmarks use fork and getrusage.
if(NOT UNIX)
    return()
endif()

add_executable(bench_measure process/measure.c)
target_link_libraries(bench_measure PRIVATE spvkit_internal)
add_executable(bench_nothing process/nothing.c)
add_executable(bench_replace process/replace.c)
add_executable(bench_optimize process/optimize.c)
target_link_libraries(bench_optimize PRIVATE spvkit_static)
set_target_properties(bench_measure bench_nothing bench_replace bench_optimize PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(peer ${SPVKIT_TOOLS}/tools)
find_path(SPVKIT_VULKAN_HEADERS vulkan/vulkan.h HINTS ${SPVKIT_TOOLS}/headers/include)
find_library(SPVKIT_VULKAN_LOADER vulkan HINTS ${peer}/lib)
if(SPVKIT_VULKAN_HEADERS AND SPVKIT_VULKAN_LOADER)
    add_executable(bench_gpu_compile gpu/compile.c)
    target_compile_definitions(bench_gpu_compile PRIVATE _POSIX_C_SOURCE=200809L)
    target_include_directories(bench_gpu_compile SYSTEM PRIVATE ${SPVKIT_VULKAN_HEADERS})
    target_link_libraries(bench_gpu_compile PRIVATE ${SPVKIT_VULKAN_LOADER})
    set_target_properties(bench_gpu_compile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

find_library(SPVKIT_PEER_CORE SPIRV-Tools PATHS ${peer}/lib NO_DEFAULT_PATH)
find_library(SPVKIT_PEER_OPT SPIRV-Tools-opt PATHS ${peer}/lib NO_DEFAULT_PATH)
find_library(SPVKIT_PEER_LINK SPIRV-Tools-link PATHS ${peer}/lib NO_DEFAULT_PATH)
include(CheckLanguage)
check_language(CXX)
if(NOT SPVKIT_PEER_CORE OR NOT SPVKIT_PEER_OPT OR NOT SPVKIT_PEER_LINK OR NOT CMAKE_CXX_COMPILER)
    add_custom_target(bench_compare
        COMMAND ${CMAKE_COMMAND} -E echo "This needs C++ and the pinned libSPIRV-Tools: see CONTRIBUTING.md"
        COMMAND ${CMAKE_COMMAND} -E false)
    return()
endif()

enable_language(CXX)
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(bench_compare ${sources})
target_compile_features(bench_compare PRIVATE cxx_std_17)
target_include_directories(bench_compare SYSTEM PRIVATE ${peer}/include)
target_link_libraries(bench_compare PRIVATE spvkit_internal
    ${SPVKIT_PEER_LINK} ${SPVKIT_PEER_OPT} ${SPVKIT_PEER_CORE})
# The peer brings its own, newer C++ library.
target_link_options(bench_compare PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--allow-shlib-undefined>)
set_target_properties(bench_compare PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
