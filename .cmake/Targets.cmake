# The flags of our own code. None of them reaches a project that links to Switchback.
function(switchback_own_flags target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  target_compile_features(${target} PRIVATE cxx_std_23)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic
                         $<$<BOOL:${SWITCHBACK_WERROR}>:-Werror>)
endfunction()

# Offers the target switchback_<name> as Switchback::<name>, both here and once installed.
function(switchback_export name)
  add_library(Switchback::${name} ALIAS switchback_${name})
  set_target_properties(switchback_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS switchback_${name} EXPORT SwitchbackTargets)
endfunction()

# Makes Switchback::<name> from include/ and src/ of the calling folder.
# The libraries are shared so that a process has one tape, however many of its modules use it.
function(switchback_library name)
  set(target switchback_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(${target} SHARED ${sources})
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH_USE_LINK_PATH ON)
  # Installed libraries find each other wherever the prefix is moved.
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH
               $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE src)
  switchback_own_flags(${target})
  switchback_export(${name})
  install(DIRECTORY include/ TYPE INCLUDE)
endfunction()

# Makes each <folder>/<name>.cpp a program <folder>/<name> in the build tree. Its target is
# <prefix>_<name>, and the target <group> builds them all.
function(switchback_programs group prefix folder)
  find_package(Boost REQUIRED CONFIG COMPONENTS program_options)
  add_custom_target(${group})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    set(target ${prefix}_${name})
    add_executable(${target} ${source})
    set_target_properties(${target} PROPERTIES
      OUTPUT_NAME ${name}
      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
    target_link_libraries(${target} PRIVATE Switchback::switchback Boost::program_options)
    switchback_own_flags(${target})
    add_dependencies(${group} ${target})
  endforeach()
endfunction()
