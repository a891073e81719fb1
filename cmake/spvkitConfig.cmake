include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/spvkitTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SpvkitShaders.cmake")
