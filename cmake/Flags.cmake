# How spvkit's own code is compiled. All of it is scoped to this directory and those below, so a
# project that adds spvkit as a subdirectory keeps its own flags.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)

# Folded constants must have the same bits on every host, so a*b+c is never fused.
if(MSVC)
    add_compile_options(/W3 /fp:precise /utf-8 $<$<BOOL:${SPVKIT_WERROR}>:/WX>)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
    add_compile_options(-Wall -Wextra $<$<COMPILE_LANGUAGE:C>:-Wvla> -ffp-contract=off
                        $<$<BOOL:${SPVKIT_WERROR}>:-Werror>)
endif()

if(MINGW)
    add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
endif()

if(SPVKIT_SANITIZE)
    add_compile_options(-fsanitize=${SPVKIT_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${SPVKIT_SANITIZE})
endif()

if(SPVKIT_DEBUG_CHECKS OR SPVKIT_SANITIZE)
    add_compile_definitions(SPVKIT_DEBUG_CHECKS)
    add_compile_options(-UNDEBUG)
elseif(spvkit_is_top_level)
    add_compile_definitions($<IF:$<CONFIG:Debug>,SPVKIT_DEBUG_CHECKS,NDEBUG>)
else()
    add_compile_definitions(NDEBUG)
endif()

# Adds every folder of `parent` that has a CMakeLists.txt, except those named after it.
function(spvkit_add_subdirectories parent)
    file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
    foreach(list IN LISTS lists)
        get_filename_component(folder ${list} DIRECTORY)
        get_filename_component(name ${folder} NAME)
        if(NOT name IN_LIST ARGN)
            add_subdirectory(${folder})
        endif()
    endforeach()
endfunction()
