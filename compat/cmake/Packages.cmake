# CMake packages and pkg-config files under Khronos' names: one set for use where the libraries are
# built, and one for install.cmake. Both find the libraries from their own place.

include(GNUInstallDirs)
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE system_libraries)
if(NOT WIN32)
    list(APPEND system_libraries -pthread)
endif()
string(JOIN " " private_libraries ${system_libraries})
if(APPLE)
    string(APPEND private_libraries " -lc++")
elseif(NOT MSVC)
    string(APPEND private_libraries " -lstdc++")
endif()

# `folder_pattern` is where a package goes below `folder`, with NAME for its name. `own_headers` is
# absolute, or else from the libraries' folder.
function(write_packages folder folder_pattern to_libraries own_headers)
    set(own_flag ${own_headers})
    if(NOT IS_ABSOLUTE ${own_headers})
        set(own_flag "\${libdir}/${own_headers}")
    endif()
    foreach(package SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link)
        string(REPLACE NAME ${package} place ${folder_pattern})
        configure_file(cmake/Config.cmake.in ${folder}/${place}/${package}Config.cmake @ONLY)
    endforeach()
    set(names SPIRV-Tools SPIRV-Tools-shared)
    set(lists "-lSPIRV-Tools-link -lSPIRV-Tools-opt -lSPIRV-Tools" -lSPIRV-Tools-shared)
    foreach(name libraries IN ZIP_LISTS names lists)
        if(name STREQUAL SPIRV-Tools OR shared_libraries)
            configure_file(cmake/SPIRV-Tools.pc.in ${folder}/pkgconfig/${name}.pc @ONLY)
        endif()
    endforeach()
endfunction()

write_packages(${output} cmake .. ${root}/compat/include)

set(staged ${CMAKE_CURRENT_BINARY_DIR}/to-install)
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
write_packages(${staged} cmake/NAME ../.. ${to_headers})

set(libraries ${static_libraries} ${shared_libraries})
list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>")
configure_file(cmake/install.cmake.in install.cmake.in @ONLY)
get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
file(GENERATE OUTPUT ${output}/$<${is_multi_config}:$<CONFIG>/>install.cmake
     INPUT ${CMAKE_CURRENT_BINARY_DIR}/install.cmake.in)
