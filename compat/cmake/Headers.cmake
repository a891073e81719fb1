# Finds Khronos' public headers, and lists their enumerators for core/parse.cpp.

find_path(SPVKIT_SPIRV_TOOLS_INCLUDE_DIR spirv-tools/optimizer.hpp
          HINTS ${SPVKIT_TOOLS}/tools/include ${root}/.tools/tools/include
          PATHS ENV VULKAN_SDK ENV CONDA_PREFIX PATH_SUFFIXES include Include
          NO_CMAKE_FIND_ROOT_PATH DOC "The folder that holds spirv-tools/libspirv.h")
set(headers ${SPVKIT_SPIRV_TOOLS_INCLUDE_DIR}/spirv-tools)
set(remedy "Give -DSPVKIT_SPIRV_TOOLS_INCLUDE_DIR=FOLDER, where FOLDER holds spirv-tools/libspirv.h, \
or fetch the pinned release with `make tools`.")
if(NOT EXISTS ${headers}/linker.hpp)
    message(FATAL_ERROR "These libraries are compiled against SPIRV-Tools' public headers, which \
were not found. ${remedy}")
endif()
file(STRINGS ${headers}/linker.hpp is_new_enough REGEX GetFnVarTargetsCsv)
if(NOT is_new_enough)
    unset(SPVKIT_SPIRV_TOOLS_INCLUDE_DIR CACHE)
    message(FATAL_ERROR "The headers in ${headers} are too old: SPIRV-Tools 2025.4 or later is \
needed. ${remedy}")
endif()

file(READ ${headers}/libspirv.h text)
string(REGEX MATCHALL "\n  SPV_(OPERAND_TYPE|EXT_INST_TYPE|FP_ENCODING)_[A-Z0-9_]+" names "${text}")
list(TRANSFORM names REPLACE "\n  SPV_(.*)" "ENUMERATOR(\\1)\n")
string(JOIN "" names ${names})
file(CONFIGURE OUTPUT enumerators.def CONTENT "${names}")

# Hosts look into SPIRV-Tools' source folder: for the headers, and shaderc for a version, which must
# be on the third line of CHANGES with a date.
set(spirv-tools_SOURCE_DIR ${CMAKE_CURRENT_BINARY_DIR}/source CACHE INTERNAL "")
foreach(name libspirv.h libspirv.hpp linker.hpp optimizer.hpp)
    configure_file(${headers}/${name} source/include/spirv-tools/${name} COPYONLY)
endforeach()
file(CONFIGURE OUTPUT source/CHANGES
     CONTENT "The release that spvkit's libraries follow\n\nv${khronos_version} 2026-07-09\n")
