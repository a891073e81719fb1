add_executable(validate_mutants mutants.c)
target_include_directories(validate_mutants PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(validate_mutants PRIVATE spvkit_internal)
set_target_properties(validate_mutants PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

spvkit_add_tests()
