add_compile_definitions(SHADERS="${CMAKE_CURRENT_SOURCE_DIR}/shaders")
spvkit_add_tests()
spvkit_add_test(table ${SPVKIT_PYTHON} ${PROJECT_SOURCE_DIR}/tools/generate_dxil_table.py --check)

add_executable(run_shader run_shader.c)
target_link_libraries(run_shader PRIVATE spvkit_internal)
set_target_properties(run_shader PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
