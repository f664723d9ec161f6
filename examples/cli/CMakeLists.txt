# The `switchback` command. Each file of commands/ adds one subcommand.
find_package(Boost REQUIRED CONFIG COMPONENTS program_options)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(switchback_command ${sources})
target_include_directories(switchback_command PRIVATE .)
target_link_libraries(switchback_command
  PRIVATE Switchback::switchback Boost::program_options nlohmann_json::nlohmann_json)
target_compile_definitions(switchback_command PRIVATE SWITCHBACK_VERSION="${PROJECT_VERSION}")
switchback_own_flags(switchback_command)

# It finds the libraries wherever the prefix is moved.
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(switchback_command PROPERTIES
  OUTPUT_NAME switchback
  INSTALL_RPATH_USE_LINK_PATH ON)
set_property(TARGET switchback_command APPEND PROPERTY INSTALL_RPATH
             $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_libraries})
install(TARGETS switchback_command)
