# These link example plugins in statically, from the sources that also make the shared ones.
set(plugins ${PROJECT_SOURCE_DIR}/examples/plugins)
set(linked ${plugins}/bounds-check/bounds-check.c ${plugins}/perf-lint/perf-lint.c)
add_compile_definitions(SPK_PLUGIN_STATIC
    "SHARED_PLUGIN=\"${PROJECT_BINARY_DIR}/examples/plugins/safe-pow${CMAKE_SHARED_MODULE_SUFFIX}\"")
spvkit_add_tests(client.c ${linked})

# The same calls again, compiled against the headers of the first release.
spvkit_add_unit_test(calls_v1 test_calls.c client.c ${linked})
if(TARGET test_api_calls_v1)
    target_include_directories(test_api_calls_v1 BEFORE PRIVATE ../stored/api_v1)
endif()

if(TARGET test_api_memory)
    file(GLOB driver ${SPVKIT_TOOLS}/tools/lib/libvulkan_lvp.*)
    target_compile_definitions(test_api_memory PRIVATE
        WORKER="$<TARGET_FILE:spvkit>" HAS_PINNED_DRIVER=$<BOOL:${driver}>)
    set_property(TEST api.memory APPEND PROPERTY ENVIRONMENT
                 LD_LIBRARY_PATH=${SPVKIT_TOOLS}/tools/lib)
endif()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    add_executable(test_api_cpp from_cpp.cpp ${plugins}/zero-locals/zero-locals.cpp)
    target_compile_features(test_api_cpp PRIVATE cxx_std_17)
    target_link_libraries(test_api_cpp PRIVATE spvkit::shared)
    spvkit_add_test(cpp test_api_cpp)
else()
    spvkit_add_test(cpp ${SPVKIT_PYTHON} -c "import harness\nharness.skip_all('no C++ compiler')")
endif()
