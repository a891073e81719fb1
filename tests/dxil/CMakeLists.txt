add_compile_definitions(SHADERS="${CMAKE_CURRENT_SOURCE_DIR}/shaders")
spvkit_add_tests()
spvkit_add_test(table ${SPVKIT_PYTHON} ${PROJECT_SOURCE_DIR}/tools/generate_dxil_table.py --check)
