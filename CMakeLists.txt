cmake_minimum_required(VERSION 4.4)
project(Switchback VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Automatic differentiation and optimization for C++23")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Switchback needs GCC 16 or later, not ${CMAKE_CXX_COMPILER_VERSION}. "
                      "environment.yml has one.")
endif()

# A project that adds this one as a subdirectory gets the libraries and nothing else.
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  option(BUILD_TESTING "Build the tests and benchmarks" ON)
  option(SWITCHBACK_COMMAND "Build and install the switchback command" ON)
  option(SWITCHBACK_EXAMPLES "Build the examples" ON)
  option(SWITCHBACK_WERROR "Treat warnings as errors" OFF)
  include(.cmake/Ccache.cmake)
endif()

include(GNUInstallDirs)
include(.cmake/Dependencies.cmake)
include(.cmake/Targets.cmake)

add_library(switchback_switchback INTERFACE)
switchback_export(switchback)
foreach(library autodiff optim models)
  add_subdirectory(${library})
  target_link_libraries(switchback_switchback INTERFACE Switchback::${library})
endforeach()

include(.cmake/Package.cmake)

if(PROJECT_IS_TOP_LEVEL AND SWITCHBACK_EXAMPLES)
  add_subdirectory(examples)
endif()

if(PROJECT_IS_TOP_LEVEL AND SWITCHBACK_COMMAND)
  add_subdirectory(examples/cli)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
