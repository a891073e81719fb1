# Running spvkit in a CMake build; docs/cmake.md has the reference. These functions come with
# find_package(spvkit), add_subdirectory and FetchContent alike.
#
# Inputs are relative to the current source folder, and outputs to the current build folder.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

set(SPVKIT_PROGRAM "" CACHE FILEPATH "A spvkit that runs on the build machine, for cross builds")

# spvkit_add_plugin(TARGET SOURCE... [EMBED FILE...])
function(spvkit_add_plugin target)
    cmake_parse_arguments(PARSE_ARGV 1 plugin "" "" EMBED)
    add_library(${target} MODULE ${plugin_UNPARSED_ARGUMENTS})
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.embedded")
    foreach(input IN LISTS plugin_EMBED)
        get_filename_component(input "${input}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
        get_filename_component(name "${input}" NAME)
        _spvkit_add_command(lib "${input}" "${folder}/${name}.h" --format c -o "${folder}/${name}.h")
        _spvkit_follow_makers(${target} "${input}")
        target_sources(${target} PRIVATE "${folder}/${name}.h")
        target_include_directories(${target} PRIVATE "${folder}")
    endforeach()
    target_link_libraries(${target} PRIVATE spvkit::headers)
    set_target_properties(${target} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden
                          CXX_VISIBILITY_PRESET hidden)
endfunction()

macro(_spvkit_parse function_name single_values required)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "RECIPE;${single_values}"
                          "INPUTS;FLAGS;PLUGINS;DEPENDS")
    if(arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "${function_name}: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
    endif()
    foreach(keyword INPUTS ${required})
        if("${arg_${keyword}}" STREQUAL "")
            message(FATAL_ERROR "${function_name}: ${keyword} is missing")
        endif()
    endforeach()
    set(inputs)
    foreach(input IN LISTS arg_INPUTS)
        get_filename_component(input "${input}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
        list(APPEND inputs "${input}")
    endforeach()
    foreach(keyword OUTPUT OUTPUT_DIR REPORT)
        if(DEFINED arg_${keyword})
            get_filename_component(arg_${keyword} "${arg_${keyword}}" ABSOLUTE
                                   BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
        endif()
    endforeach()
endmacro()

# Sets `result` to where each of the caller's inputs goes in its OUTPUT_DIR.
function(_spvkit_output_names result)
    set(outputs)
    foreach(input IN LISTS inputs)
        get_filename_component(name "${input}" NAME)
        if("${arg_OUTPUT_DIR}/${name}" IN_LIST outputs)
            message(FATAL_ERROR "spvkit: two inputs are called ${name}")
        endif()
        list(APPEND outputs "${arg_OUTPUT_DIR}/${name}")
    endforeach()
    set(${result} "${outputs}" PARENT_SCOPE)
endfunction()

# One run of the program, with the caller's PLUGINS, RECIPE, FLAGS and DEPENDS.
function(_spvkit_add_command subcommand inputs outputs)
    set(program spvkit::program)
    if(SPVKIT_PROGRAM)
        set(program "${SPVKIT_PROGRAM}")
    endif()

    set(flags)
    set(depends ${program} ${inputs} ${arg_DEPENDS})
    foreach(plugin IN LISTS arg_PLUGINS)
        if(plugin MATCHES "[./]")
            get_filename_component(plugin "${plugin}" ABSOLUTE)
            list(APPEND flags --plugin "${plugin}")
        else()
            list(APPEND flags --plugin "$<TARGET_FILE:${plugin}>")
        endif()
        list(APPEND depends "${plugin}")
    endforeach()
    if(arg_RECIPE)
        get_filename_component(recipe "${arg_RECIPE}" ABSOLUTE)
        list(APPEND flags --recipe "${recipe}")
        list(APPEND depends "${recipe}")
    elseif(NOT DEFINED arg_FLAGS AND subcommand STREQUAL opt)
        set(arg_FLAGS -O)
    endif()

    # The depfile adds what only the program knows of, such as response files among the flags.
    list(GET outputs 0 first)
    string(MD5 key "${first}")
    set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/spvkit-${key}.d")
    set(depfile_option)
    if(CMAKE_GENERATOR MATCHES "Ninja|Makefiles" OR CMAKE_VERSION VERSION_GREATER_EQUAL 3.21)
        set(depfile_option DEPFILE "${depfile}")
    endif()

    get_filename_component(folder "${first}" DIRECTORY)
    get_filename_component(name "${first}" NAME)
    add_custom_command(OUTPUT ${outputs}
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
        COMMAND ${program} ${subcommand} ${flags} ${arg_FLAGS} ${inputs} ${ARGN}
                --depfile "${depfile}"
        DEPENDS ${depends}
        ${depfile_option}
        COMMENT "spvkit ${subcommand} ${name}"
        VERBATIM)
endfunction()

# With Make, the rule of an input that another target makes must not run in both at once.
function(_spvkit_follow_makers target inputs)
    foreach(input IN LISTS inputs)
        get_property(maker GLOBAL PROPERTY "SPVKIT_MAKER_${input}")
        if(maker)
            add_dependencies(${target} ${maker})
        endif()
    endforeach()
endfunction()

function(_spvkit_add_target target outputs)
    add_custom_target(${target} ALL DEPENDS ${outputs})
    set_target_properties(${target} PROPERTIES SPVKIT_OUTPUTS "${outputs}")
    _spvkit_follow_makers(${target} "${inputs}")
    foreach(output IN LISTS outputs)
        set_property(GLOBAL PROPERTY "SPVKIT_MAKER_${output}" ${target})
    endforeach()
endfunction()

# spvkit_optimize_shaders(TARGET INPUTS FILE... OUTPUT_DIR DIR [COMMON ARGUMENTS])
function(spvkit_optimize_shaders target)
    _spvkit_parse(spvkit_optimize_shaders OUTPUT_DIR OUTPUT_DIR)
    _spvkit_output_names(outputs)
    foreach(input output IN ZIP_LISTS inputs outputs)
        _spvkit_add_command(opt "${input}" "${output}" -o "${output}")
    endforeach()
    _spvkit_add_target(${target} "${outputs}")
endfunction()

# spvkit_make_library(TARGET INPUTS FILE OUTPUT FILE [FLAGS FLAG...])
function(spvkit_make_library target)
    _spvkit_parse(spvkit_make_library OUTPUT OUTPUT)
    _spvkit_add_command(lib "${inputs}" "${arg_OUTPUT}" -o "${arg_OUTPUT}")
    _spvkit_add_target(${target} "${arg_OUTPUT}")
endfunction()

# spvkit_link_shaders(TARGET INPUTS FILE... OUTPUT FILE [COMMON ARGUMENTS])
function(spvkit_link_shaders target)
    _spvkit_parse(spvkit_link_shaders OUTPUT OUTPUT)
    _spvkit_add_command(link "${inputs}" "${arg_OUTPUT}" -o "${arg_OUTPUT}")
    _spvkit_add_target(${target} "${arg_OUTPUT}")
endfunction()

# spvkit_optimize_pipeline(TARGET INPUTS STAGE... OUTPUT_DIR DIR [REPORT FILE] [COMMON ARGUMENTS])
function(spvkit_optimize_pipeline target)
    _spvkit_parse(spvkit_optimize_pipeline "OUTPUT_DIR;REPORT" OUTPUT_DIR)
    _spvkit_output_names(outputs)
    set(arguments --out-dir "${arg_OUTPUT_DIR}")
    if(arg_REPORT)
        list(APPEND arguments --report "${arg_REPORT}")
        list(APPEND outputs "${arg_REPORT}")
    endif()
    _spvkit_add_command(pipeline "${inputs}" "${outputs}" ${arguments})
    _spvkit_add_target(${target} "${outputs}")
endfunction()

cmake_policy(POP)
