cmake_minimum_required(VERSION 3.18)
project(zero-locals LANGUAGES CXX)

find_path(SPVKIT_INCLUDE_DIR spvkit/plugin.h REQUIRED)

add_library(zero-locals MODULE zero-locals.cpp)
target_include_directories(zero-locals PRIVATE ${SPVKIT_INCLUDE_DIR})
target_compile_features(zero-locals PRIVATE cxx_std_17)
set_target_properties(zero-locals PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
