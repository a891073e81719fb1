include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER OR NOT EXISTS ${SPVKIT_TOOLS}/tools/include/spirv-tools OR
   NOT SPVKIT_CMOCKA OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    spvkit_add_test(all ${SPVKIT_PYTHON} -c
                    "import harness\nharness.skip_all('needs Linux, C++ and the pinned tools')")
    return()
endif()

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
if(NOT TARGET spvkit_spirv_tools)
    add_subdirectory(${PROJECT_SOURCE_DIR}/compat ${PROJECT_BINARY_DIR}/compat)
endif()

spvkit_add_unit_test(interfaces interfaces.cpp)
target_link_libraries(test_compat_interfaces PRIVATE spvkit_compat_shared_link)

# It has no path to its libraries, so that a test can give it ours or Khronos'.
add_library(compat_host_code OBJECT host.cpp)
target_link_libraries(compat_host_code PUBLIC spvkit_compat_shared_link)
foreach(program compat_host compat_host_with_path) # a privileged process needs the path
    add_executable(${program})
    target_link_libraries(${program} PRIVATE compat_host_code)
endforeach()
set_target_properties(compat_host PROPERTIES SKIP_BUILD_RPATH ON)
add_dependencies(compat_host spvkit_spirv_tools)

foreach(name host variants compilers packages)
    # The pinned programs and a user's projects have no sanitizer's run-time library.
    if(name MATCHES "host|variants" OR NOT SPVKIT_SANITIZE)
        spvkit_add_test(${name} ${SPVKIT_PYTHON} -m harness
                        ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    endif()
endforeach()
