find_package(Boost REQUIRED CONFIG COMPONENTS unit_test_framework)
find_package(Eigen3 REQUIRED CONFIG)

# What every test is compiled with. A precompiled header serves only code with its own flags.
add_library(test_settings INTERFACE)
target_link_libraries(test_settings INTERFACE Boost::unit_test_framework xtensor fmt::fmt)
target_include_directories(test_settings INTERFACE .)
target_compile_options(test_settings INTERFACE
  $<IF:$<CONFIG:Release>,-O1,-O0>  # tests take longer to compile than to run
  $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)  # for ccache

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC test_settings)
switchback_own_flags(test_main)
set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# Other people's headers only, so that no edit of ours rebuilds it.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(test_headers PRIVATE test_settings)
target_precompile_headers(test_headers PRIVATE <support/precompiled.hpp>)
switchback_own_flags(test_headers)

function(switchback_reuse_headers target)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM test_headers)
  endif()
endfunction()

# The sources in tests/autodiff/tape/ make the program test_autodiff_tape and the test autodiff_tape.
function(switchback_test library folder)
  string(REPLACE "/" "_" name ${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE test_main Switchback::${library}
                        $<$<STREQUAL:${library},autodiff>:hwy::hwy>
                        "$<$<STREQUAL:${library},autodiff>:${OpenMP_CXX_LIBRARIES}>"
                        $<$<STREQUAL:${library},models>:ZLIB::ZLIB>)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/${library}/src)
  switchback_reuse_headers(test_${name})
  switchback_own_flags(test_${name})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

foreach(library autodiff optim models)
  file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${library}/*.cpp)
  list(TRANSFORM folders REPLACE "/[^/]*$" "")
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    switchback_test(${library} ${folder})
  endforeach()
endforeach()

target_link_libraries(test_autodiff_check PRIVATE Eigen3::Eigen)
target_link_libraries(test_autodiff_tape PRIVATE Eigen3::Eigen)
target_compile_definitions(test_optim_driver PRIVATE
  VERSION_1_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/optim/driver/version_1")
target_compile_definitions(test_models_models PRIVATE
  VERSION_1_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/models/models/version_1")
target_compile_definitions(test_models_formula PRIVATE
  FORMULA_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/models/formula")

if(NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  switchback_programs(benchmarks bench benchmarks)
  pkg_check_modules(LBFGS QUIET IMPORTED_TARGET liblbfgs)
  if(LBFGS_FOUND)
    target_link_libraries(bench_optimizers PRIVATE PkgConfig::LBFGS)
  else()
    set_target_properties(bench_optimizers PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endif()
add_subdirectory(programs)
