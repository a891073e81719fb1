# The native part of the wheel. scikit-build-core comes here from pyproject.toml.

# One wheel serves every CPython from 3.9 on, unless the interpreter has no stable ABI.
if(SKBUILD_SABI_COMPONENT)
    find_package(Python REQUIRED COMPONENTS Interpreter Development.SABIModule)
    set(stable_abi USE_SABI ${SKBUILD_SABI_VERSION})
else()
    find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
endif()

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/spvkit/*.h)
add_custom_command(OUTPUT native.c
    COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate_native.py native.c
    DEPENDS generate_native.py ${headers} VERBATIM)

python_add_library(_native MODULE ${stable_abi} WITH_SOABI native.c)
target_link_libraries(_native PRIVATE spvkit_static)
target_compile_options(_native PRIVATE -w) # cffi's code is not ours to mend
# Another libspvkit in the process must not stand in for this one.
target_link_options(_native PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

install(TARGETS _native LIBRARY DESTINATION spvkit)
install(TARGETS spvkit RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
