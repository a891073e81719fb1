spvkit_add_tests()
spvkit_add_file_tests()
