spvkit_add_tests()

# The host's libm is the reference.
if(UNIX AND TARGET test_evaluate_elementary)
    target_link_libraries(test_evaluate_elementary PRIVATE m)
    target_link_libraries(test_evaluate_instructions PRIVATE m)
endif()
