# Each fuzz_NAME.c is a target. `make fuzz` builds with coverage, and then links libFuzzer; any other
# build links replay.c, for the short seeded runs of the test suite.

add_library(fuzz_support STATIC jobs.c mutate.c)
target_include_directories(fuzz_support PRIVATE ..)
target_link_libraries(fuzz_support PUBLIC spvkit_internal)

file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS targets)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE fuzz_support)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    if(SPVKIT_SANITIZE MATCHES "fuzzer")
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(${name} PRIVATE replay.c)
    endif()
endforeach()

spvkit_add_tests()
