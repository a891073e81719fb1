# A user's project, which gets SPIRV-Tools as a package or, with -DFOLDER=..., as a subdirectory.
cmake_minimum_required(VERSION 3.20)
project(user LANGUAGES C CXX)

if(FOLDER)
    include_directories(hosts_own_headers)
    set(SPIRV_TOOLS_EXTRA_DEFINITIONS /DFROM_THE_HOST=1) # as DXC spells it
    add_subdirectory(${FOLDER} spirv-tools EXCLUDE_FROM_ALL)
    if(NOT EXISTS ${spirv-tools_SOURCE_DIR}/include/spirv-tools/libspirv.h)
        message(FATAL_ERROR "DXC and shaderc would not find the headers")
    endif()
else()
    find_package(SPIRV-Tools-opt REQUIRED)
endif()

# As glslang does, it exports a target of its own that needs one of theirs.
add_library(user_library INTERFACE)
target_link_libraries(user_library INTERFACE SPIRV-Tools-opt)
install(TARGETS user_library EXPORT userTargets)
install(EXPORT userTargets DESTINATION lib)

add_executable(user user.c)
target_link_libraries(user PRIVATE user_library)
