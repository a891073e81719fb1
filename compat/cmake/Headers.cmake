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

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers}/libspirv.h)
file(READ ${headers}/libspirv.h text)
string(REGEX MATCHALL "\n  SPV_(OPERAND_TYPE|EXT_INST_TYPE|FP_ENCODING)_[A-Z0-9_]+" names "${text}")
list(TRANSFORM names REPLACE "\n  SPV_(.*)" "ENUMERATOR(\\1)\n")
string(JOIN "" names ${names})
file(CONFIGURE OUTPUT enumerators.def CONTENT "${names}")

# DXC and shaderc look for the headers below this.
get_filename_component(above_headers ${SPVKIT_SPIRV_TOOLS_INCLUDE_DIR} DIRECTORY)
set(spirv-tools_SOURCE_DIR ${above_headers} CACHE INTERNAL "")
