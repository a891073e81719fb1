cmake_minimum_required(VERSION 3.18)
project(perf-lint LANGUAGES C)

find_path(SPVKIT_INCLUDE_DIR spvkit/plugin.h REQUIRED)

add_library(perf-lint MODULE perf-lint.c)
target_include_directories(perf-lint PRIVATE ${SPVKIT_INCLUDE_DIR})
target_compile_features(perf-lint PRIVATE c_std_99)
set_target_properties(perf-lint PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
