spvkit_add_tests()

add_executable(print_uniformity print_uniformity.c)
target_link_libraries(print_uniformity PRIVATE spvkit_internal)
