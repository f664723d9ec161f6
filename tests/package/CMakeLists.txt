# A user's project. run.cmake builds it against an installed Switchback.
cmake_minimum_required(VERSION 3.20)
project(consumer CXX)

find_package(Switchback 0.1 REQUIRED)
add_executable(core core.cpp)
target_link_libraries(core PRIVATE Switchback::switchback)
