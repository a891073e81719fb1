# What `make install` and `make package` lay out. The tree works wherever it is moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS ${published_targets} EXPORT spvkitTargets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/spvkit TYPE INCLUDE)
install(FILES README.md CHANGELOG.md LICENSE NOTICE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/spvkit)
write_basic_package_version_file(spvkitConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT spvkitTargets NAMESPACE spvkit:: DESTINATION ${package_folder})
install(FILES cmake/spvkitConfig.cmake cmake/SpvkitShaders.cmake
              ${PROJECT_BINARY_DIR}/spvkitConfigVersion.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH prefix_from_pkgconfig
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH include_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(REGEX REPLACE "/$" "" prefix_from_pkgconfig ${prefix_from_pkgconfig})
if(UNIX)
    list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE loader_library)
    set(private_libraries "-pthread ${loader_library}")
endif()
configure_file(cmake/spvkit.pc.in spvkit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/spvkit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The manual page and the completions are made from the program's own tables.
if(UNIX AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    add_executable(spvkit_manual tools/manual/main.c tools/manual/man.c tools/manual/completions.c)
    target_link_libraries(spvkit_manual PRIVATE spvkit_commands)
    set(manual ${PROJECT_BINARY_DIR}/manual)
    add_custom_command(OUTPUT ${manual}/spvkit.1 ${manual}/spvkit ${manual}/_spvkit
                       COMMAND spvkit_manual ${manual} DEPENDS spvkit_manual VERBATIM)
    add_custom_target(spvkit_manual_files ALL DEPENDS ${manual}/spvkit.1)
    install(FILES ${manual}/spvkit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${manual}/spvkit DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
    install(FILES ${manual}/_spvkit DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
endif()

if(SPVKIT_KHRONOS_LINKS)
    foreach(tool opt link as dis val)
        if(WIN32)
            install(PROGRAMS $<TARGET_FILE:spvkit> TYPE BIN RENAME spirv-${tool}.exe)
        else()
            file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
            file(CREATE_LINK spvkit ${PROJECT_BINARY_DIR}/links/spirv-${tool} SYMBOLIC)
            install(FILES ${PROJECT_BINARY_DIR}/links/spirv-${tool} TYPE BIN)
        endif()
    endforeach()
endif()

if(spvkit_is_top_level)
    set(CPACK_GENERATOR TGZ)
    find_program(SPVKIT_DPKG_SHLIBDEPS dpkg-shlibdeps)
    find_program(SPVKIT_FILE file) # CPack needs it to find the binaries
    if(WIN32)
        set(CPACK_GENERATOR ZIP)
    elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
        list(APPEND CPACK_GENERATOR DEB)
    endif()
    set(CPACK_PACKAGE_FILE_NAME
        spvkit-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_PACKAGE_CONTACT "The spvkit project")
    set(CPACK_PACKAGE_VENDOR "The spvkit project")
    set(CPACK_PACKAGE_DESCRIPTION "The spvkit program, its C library and its CMake package.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION devel)
    if(SPVKIT_DPKG_SHLIBDEPS AND SPVKIT_FILE AND NOT CMAKE_CROSSCOMPILING)
        set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also has dpkg run ldconfig
        set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    else()
        set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6)
    endif()
    if(SPVKIT_KHRONOS_LINKS)
        set(CPACK_DEBIAN_PACKAGE_CONFLICTS spirv-tools)
    endif()
    include(CPack)
endif()
