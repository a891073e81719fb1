# The libraries that stand in for SPIRV-Tools'. A project may add this folder where it would add
# SPIRV-Tools' own; docs/spirv-tools.md has the details.
cmake_minimum_required(VERSION 3.20)
project(spvkit_spirv_tools LANGUAGES C CXX)

# A host's headers must not stand in for ours or the system's, as DXC's assert.h would.
set_property(DIRECTORY PROPERTY INCLUDE_DIRECTORIES "")
set(CMAKE_INCLUDE_CURRENT_DIR OFF)

get_filename_component(root ${CMAKE_CURRENT_SOURCE_DIR} REALPATH) # it may be a link
get_filename_component(root ${root} DIRECTORY)
if(NOT TARGET spvkit_static)
    add_subdirectory(${root} spvkit EXCLUDE_FROM_ALL)
endif()
get_target_property(version spvkit_objects COMPILE_DEFINITIONS)
list(FILTER version INCLUDE REGEX ^SPVKIT_VERSION=)
set(khronos_version 2026.4) # the release whose behaviour these libraries follow
set(output ${spvkit_BINARY_DIR}/spirv-tools)
find_package(Threads REQUIRED)
include(cmake/Headers.cmake)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET default) # the headers leave many functions unmarked
set(CMAKE_DEBUG_POSTFIX "")
foreach(kind ARCHIVE LIBRARY RUNTIME)
    set(CMAKE_${kind}_OUTPUT_DIRECTORY ${output})
endforeach()

# Hosts give these as options, and DXC in MSVC's spelling for every compiler.
string(REGEX MATCHALL "[-/]D[^; ]+" definitions "${SPIRV_TOOLS_EXTRA_DEFINITIONS}")
list(TRANSFORM definitions REPLACE "^[-/]D" "")

foreach(part common core opt link)
    file(GLOB sources CONFIGURE_DEPENDS ${part}/*.cpp)
    add_library(spvkit_compat_${part} OBJECT ${sources})
    target_include_directories(spvkit_compat_${part}
        PRIVATE . include ${root}/include ${CMAKE_CURRENT_BINARY_DIR})
    target_include_directories(spvkit_compat_${part} SYSTEM PRIVATE ${SPVKIT_SPIRV_TOOLS_INCLUDE_DIR})
    target_compile_definitions(spvkit_compat_${part}
        PRIVATE ${version} KHRONOS_VERSION="v${khronos_version}" ${definitions} _CRT_SECURE_NO_WARNINGS)
    # Hosts often turn exceptions off for all that they add.
    target_compile_options(spvkit_compat_${part} PRIVATE $<IF:$<BOOL:${MSVC}>,/EHs,-fexceptions>)
    set(${part} $<TARGET_OBJECTS:spvkit_compat_${part}>)
endforeach()

add_library(SPIRV-Tools-static STATIC ${core} ${common} $<TARGET_OBJECTS:spvkit_objects>)
add_library(SPIRV-Tools-opt STATIC ${opt})
add_library(SPIRV-Tools-link STATIC ${link})
add_library(SPIRV-Tools ALIAS SPIRV-Tools-static)
set_target_properties(SPIRV-Tools-static PROPERTIES OUTPUT_NAME SPIRV-Tools)
target_include_directories(SPIRV-Tools-static INTERFACE
    $<BUILD_INTERFACE:${SPVKIT_SPIRV_TOOLS_INCLUDE_DIR}> $<BUILD_INTERFACE:${root}/compat/include>)
target_link_libraries(SPIRV-Tools-static PRIVATE ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS})
target_link_libraries(SPIRV-Tools-opt PUBLIC SPIRV-Tools-static)
target_link_libraries(SPIRV-Tools-link PUBLIC SPIRV-Tools-opt)
set(static_libraries SPIRV-Tools-static SPIRV-Tools-opt SPIRV-Tools-link)

# Each holds what it needs of spvkit and exports none of that, so a host may use any libspvkit too.
function(add_shared_library target name)
    add_library(${target} SHARED ${ARGN} ${common})
    target_link_libraries(${target} PRIVATE spvkit_static)
    target_include_directories(${target}
        INTERFACE $<TARGET_PROPERTY:SPIRV-Tools-static,INTERFACE_INCLUDE_DIRECTORIES>)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} BUILD_WITH_INSTALL_RPATH ON)
    if(APPLE)
        target_link_options(${target} PRIVATE LINKER:-exported_symbol,_spv*
            LINKER:-exported_symbol,__ZN8spvtools* LINKER:-exported_symbol,__ZNK8spvtools*)
        set_target_properties(${target} PROPERTIES INSTALL_RPATH @loader_path INSTALL_NAME_DIR @rpath)
    else()
        set(exports ${root}/compat/cmake/exports.map)
        target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
        set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN LINK_DEPENDS ${exports})
    endif()
    set(shared_libraries ${shared_libraries} ${target} PARENT_SCOPE)
endfunction()

set(shared_libraries)
if(NOT WIN32)
    add_shared_library(SPIRV-Tools-shared SPIRV-Tools-shared ${core})
    add_shared_library(spvkit_compat_shared_core SPIRV-Tools ${core})
    add_shared_library(spvkit_compat_shared_opt SPIRV-Tools-opt ${opt})
    add_shared_library(spvkit_compat_shared_link SPIRV-Tools-link ${link})
    target_link_libraries(spvkit_compat_shared_opt PUBLIC spvkit_compat_shared_core)
    target_link_libraries(spvkit_compat_shared_link PUBLIC spvkit_compat_shared_opt)
endif()
add_custom_target(spvkit_spirv_tools DEPENDS ${static_libraries} ${shared_libraries})
include(cmake/Packages.cmake)

# A host that exports its own targets needs these to be in some export set. Nothing installs it.
install(TARGETS ${static_libraries} EXPORT spvkitSpirvTools
        ARCHIVE DESTINATION lib/spvkit COMPONENT spvkit_unused EXCLUDE_FROM_ALL)
install(EXPORT spvkitSpirvTools DESTINATION lib/spvkit COMPONENT spvkit_unused EXCLUDE_FROM_ALL)
