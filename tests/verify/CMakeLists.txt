spvkit_add_tests()
spvkit_add_plugin(miscompile miscompile.c)
