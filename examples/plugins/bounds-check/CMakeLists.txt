cmake_minimum_required(VERSION 3.18)
project(bounds-check LANGUAGES C)

find_path(SPVKIT_INCLUDE_DIR spvkit/plugin.h REQUIRED)

add_library(bounds-check MODULE bounds-check.c)
target_include_directories(bounds-check PRIVATE ${SPVKIT_INCLUDE_DIR})
target_compile_features(bounds-check PRIVATE c_std_99)
set_target_properties(bounds-check PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
