file(GLOB sources CONFIGURE_DEPENDS interpreter/*.c)
add_executable(interpreter ${sources})
target_link_libraries(interpreter PRIVATE spvkit_internal $<$<BOOL:${UNIX}>:m>)
set_target_properties(interpreter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

spvkit_add_tests()
