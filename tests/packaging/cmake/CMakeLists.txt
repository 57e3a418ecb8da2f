cmake_minimum_required(VERSION 3.16)
project(consumer C)

find_package(cudaprobe 999 QUIET)
if(cudaprobe_FOUND)
  message(FATAL_ERROR "version ${cudaprobe_VERSION} was accepted for 999")
endif()

set(LIBRARY cudaprobe::cudaprobe CACHE STRING "The target to link")
find_package(cudaprobe 1.0 REQUIRED)
add_executable(example example.c)
target_link_libraries(example PRIVATE ${LIBRARY})
