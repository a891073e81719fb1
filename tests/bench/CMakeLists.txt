spvkit_add_tests()
