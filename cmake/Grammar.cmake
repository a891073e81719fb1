# Generates the grammar's tables from SPVKIT_SPIRV_HEADERS into `spvkit_grammar_dir`, and puts them
# in place of the shipped ones in `library_sources`. This cannot wait for the build, because
# Symbols.cmake reads the sources.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
set(spvkit_grammar_dir ${PROJECT_BINARY_DIR}/grammar)
set(generator ${PROJECT_SOURCE_DIR}/tools/generate_grammar.py)
execute_process(
    COMMAND ${Python3_EXECUTABLE} ${generator} ${SPVKIT_SPIRV_HEADERS} ${spvkit_grammar_dir}/spirv
    COMMAND_ERROR_IS_FATAL ANY)

file(GLOB_RECURSE grammars ${SPVKIT_SPIRV_HEADERS}/*.grammar.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             ${grammars} ${generator} ${PROJECT_SOURCE_DIR}/tools/grammar_supplement.txt)
list(REMOVE_ITEM library_sources src/spirv/tables.gen.c)
list(APPEND library_sources ${spvkit_grammar_dir}/spirv/tables.gen.c)
