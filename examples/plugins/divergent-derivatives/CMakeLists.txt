cmake_minimum_required(VERSION 3.18)
project(divergent-derivatives LANGUAGES C)

find_path(SPVKIT_INCLUDE_DIR spvkit/plugin.h REQUIRED)

add_library(divergent-derivatives MODULE divergent-derivatives.c)
target_include_directories(divergent-derivatives PRIVATE ${SPVKIT_INCLUDE_DIR})
target_compile_features(divergent-derivatives PRIVATE c_std_99)
set_target_properties(divergent-derivatives PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
