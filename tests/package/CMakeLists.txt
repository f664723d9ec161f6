# A user's project. run.cmake builds it against an installed Switchback.
cmake_minimum_required(VERSION 4.4)
project(consumer CXX)

find_package(Switchback 0.1 REQUIRED)
add_executable(core core.cpp)
target_link_libraries(core PRIVATE Switchback::switchback)

add_executable(hand_written hand_written.cpp)
target_link_libraries(hand_written PRIVATE Switchback::switchback)

add_library(plugin SHARED plugin.cpp)
set_target_properties(plugin PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(plugin PUBLIC Switchback::autodiff)
add_executable(objectives objectives.cpp)
target_link_libraries(objectives PRIVATE plugin Switchback::switchback)
