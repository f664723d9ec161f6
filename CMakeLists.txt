cmake_minimum_required(VERSION 3.21)
project(Switchback VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Automatic differentiation and optimization for C++20")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(BUILD_TESTING "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SWITCHBACK_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(.cmake/Dependencies.cmake)
include(.cmake/Targets.cmake)

add_subdirectory(autodiff)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
