# Which symbols the libraries show. Both lists are read off the sources, which clang-format keeps
# regular: a definition starts in the first column. tools/check_symbols.py checks the outcome.

# Visibility does nothing for a static library, where an internal name such as `report` would clash
# with a user's. This writes a header that renames each one to spk__NAME, which works with every
# compiler, and sets `option` to the flag that includes it.
function(spvkit_prefix_internal_symbols option)
    set(names)
    foreach(source IN LISTS ARGN)
        file(READ ${source} text)
        string(REGEX REPLACE "[[;]" "=" text "${text}") # both mean something in a CMake list
        string(REGEX MATCHALL "\n[A-Za-z_][A-Za-z0-9_ *]*[(=]" definitions "${text}")
        list(FILTER definitions EXCLUDE REGEX "[\n ](static|typedef|extern) |static_assert|[\n *]spk_[a-z_]* ?.$")
        foreach(definition IN LISTS definitions)
            if(definition MATCHES "[\n *]([a-z][a-z0-9_]*) ?.$")
                list(APPEND names ${CMAKE_MATCH_1})
            endif()
        endforeach()
    endforeach()
    list(REMOVE_DUPLICATES names)
    list(TRANSFORM names REPLACE ".+" "#define \\0 spk__\\0\n")
    string(JOIN "" defines ${names})

    set(header ${PROJECT_BINARY_DIR}/symbol_prefix.h)
    file(CONFIGURE OUTPUT ${header} CONTENT "${defines}")
    if(MSVC)
        set(${option} "/FI${header}" PARENT_SCOPE)
    else()
        set(${option} "-include${header}" PARENT_SCOPE)
    endif()
endfunction()

# A DLL exports what the public headers mark with SPK_API. dllexport would also make every program
# that links the static library export them.
function(spvkit_export_public_symbols target)
    file(GLOB headers ${PROJECT_SOURCE_DIR}/include/spvkit/*.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
    set(exports "EXPORTS\n")
    foreach(header IN LISTS headers)
        file(READ ${header} text)
        string(REGEX MATCHALL "\nSPK_API [^(;]*" declarations "${text}")
        foreach(declaration IN LISTS declarations)
            string(REGEX MATCH "[a-z0-9_]+$" name "${declaration}")
            string(APPEND exports "    ${name}\n")
        endforeach()
    endforeach()
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/exports.def CONTENT "${exports}")
    target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/exports.def)
endfunction()
