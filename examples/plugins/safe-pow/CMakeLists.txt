cmake_minimum_required(VERSION 3.18)
project(safe-pow LANGUAGES C)

find_path(SPVKIT_INCLUDE_DIR spvkit/plugin.h REQUIRED)

add_library(safe-pow MODULE safe-pow.c)
target_include_directories(safe-pow PRIVATE ${SPVKIT_INCLUDE_DIR})
target_compile_features(safe-pow PRIVATE c_std_99)
set_target_properties(safe-pow PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
