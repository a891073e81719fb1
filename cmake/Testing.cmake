# What tests/*/CMakeLists.txt call. A test in tests/PART is named PART.NAME and labelled PART.

set(SPVKIT_TOOLS ${PROJECT_SOURCE_DIR}/.tools CACHE PATH "Where tools/fetch_tools.py put the tools")

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
# Version managers put a slow shell script in front of the interpreter.
execute_process(COMMAND ${Python3_EXECUTABLE} -c "import sys; print(sys.executable, end='')"
                OUTPUT_VARIABLE SPVKIT_PYTHON)

find_path(SPVKIT_CMOCKA_INCLUDE cmocka.h
          HINTS ${SPVKIT_TOOLS}/tools/include ${SPVKIT_TOOLS}/unpacked/usr/include)
find_library(SPVKIT_CMOCKA cmocka
             HINTS ${SPVKIT_TOOLS}/tools/lib
                   ${SPVKIT_TOOLS}/unpacked/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})

# spvkit_add_test(NAME COMMAND...): any command, in the environment that the harness expects.
# Exit status 77 means skipped.
function(spvkit_add_test name)
    get_filename_component(part ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    add_test(NAME ${part}.${name} COMMAND ${ARGN})
    set(environment
        SPVKIT_BUILD=${PROJECT_BINARY_DIR}
        SPVKIT_TOOLS=${SPVKIT_TOOLS}
        SPVKIT_SANITIZE=${SPVKIT_SANITIZE}
        PYTHONPATH=${PROJECT_SOURCE_DIR}/tests)
    set_tests_properties(${part}.${name} PROPERTIES
        LABELS ${part} SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

# spvkit_add_unit_test(NAME SOURCE...): a cmocka program, built as test_PART_NAME. It may include
# from src/, and finds its folder in the macro TEST_SOURCE_DIR.
function(spvkit_add_unit_test name)
    get_filename_component(part ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    if(NOT SPVKIT_CMOCKA OR NOT SPVKIT_CMOCKA_INCLUDE)
        spvkit_add_test(${name} ${SPVKIT_PYTHON} -c "import harness\nharness.skip_all('no cmocka')")
        return()
    endif()
    set(target test_${part}_${name})
    add_executable(${target} ${ARGN})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_include_directories(${target} SYSTEM PRIVATE ${SPVKIT_CMOCKA_INCLUDE})
    target_compile_definitions(${target} PRIVATE TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(${target} PRIVATE spvkit_internal ${SPVKIT_CMOCKA})
    spvkit_add_test(${name} ${target})
endfunction()

# Registers this folder's tests by their file names: each test_NAME.c is a cmocka program, linked
# with any sources given here, and each test_NAME.py is a unittest module.
function(spvkit_add_tests)
    file(GLOB files CONFIGURE_DEPENDS test_*.c test_*.py)
    foreach(file IN LISTS files)
        get_filename_component(name ${file} NAME_WE)
        string(REGEX REPLACE "^test_" "" name ${name})
        if(file MATCHES "\\.c$")
            spvkit_add_unit_test(${name} ${file} ${ARGN})
        else()
            spvkit_add_test(${name} ${SPVKIT_PYTHON} -m harness ${file})
        endif()
    endforeach()
endfunction()

# Registers the one-file tests below this folder (see tests/harness/filetest.py), a test a subfolder.
function(spvkit_add_file_tests)
    file(GLOB entries CONFIGURE_DEPENDS LIST_DIRECTORIES true */)
    foreach(entry IN LISTS entries)
        get_filename_component(name ${entry} NAME)
        if(IS_DIRECTORY ${entry} AND NOT name STREQUAL "__pycache__")
            spvkit_add_test(${name} ${SPVKIT_PYTHON} -m harness ${entry})
        endif()
    endforeach()
endfunction()
