spvkit_add_tests(fixture.c)

# The same calls again, compiled against the first version of the header. That copy never changes.
foreach(name abi host)
    spvkit_add_unit_test(${name}_v1 test_${name}.c fixture.c)
    if(TARGET test_plugin_${name}_v1)
        target_include_directories(test_plugin_${name}_v1 BEFORE PRIVATE abi_v1)
    endif()
endforeach()

spvkit_add_plugin(injector injector.c)
spvkit_add_plugin(shadowing shadowing.c)

# Plugins that misbehave, each in one way.
foreach(fault passes no_entry newer_abi declines bad_name clashes_with_option)
    string(TOUPPER ${fault} macro)
    spvkit_add_plugin(faulty_${fault} faulty.c)
    target_compile_definitions(faulty_${fault} PRIVATE FAULT=${macro})
endforeach()
