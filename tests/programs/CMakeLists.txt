# Tests of whole programs, as users meet them.

# The README's first C++ block must print its first text block.
set(readme ${PROJECT_SOURCE_DIR}/README.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${readme})
file(READ ${readme} text)
foreach(language cpp text)
  if(NOT text MATCHES "```${language}\n([^`]+)```")
    message(FATAL_ERROR "README.md has no ${language} block for its test")
  endif()
  set(block "${CMAKE_MATCH_1}")
  file(CONFIGURE OUTPUT readme.${language} CONTENT "@block@" @ONLY)
endforeach()
add_executable(readme ${CMAKE_CURRENT_BINARY_DIR}/readme.cpp)
target_link_libraries(readme PRIVATE Switchback::switchback)
switchback_own_flags(readme)
add_test(NAME readme COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:readme>
         -DEXPECTED=${CMAKE_CURRENT_BINARY_DIR}/readme.text
         -P ${CMAKE_CURRENT_SOURCE_DIR}/prints.cmake)

add_test(NAME package COMMAND ${CMAKE_COMMAND}
         -DBUILD=${PROJECT_BINARY_DIR} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/package
         -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DFLAGS=${CMAKE_CXX_FLAGS}
         -Dxtensor_DIR=${xtensor_DIR} -Dfmt_DIR=${fmt_DIR} -DHAS_COMMAND=${SWITCHBACK_COMMAND}
         -P ${PROJECT_SOURCE_DIR}/tests/package/run.cmake)

# Never built: it gives lint a compile command for the user's project.
file(GLOB package_sources CONFIGURE_DEPENDS ../package/*.cpp)
add_library(package_sources OBJECT EXCLUDE_FROM_ALL ${package_sources})
target_link_libraries(package_sources PRIVATE Switchback::switchback)
switchback_own_flags(package_sources)

if(SWITCHBACK_COMMAND)
  file(GLOB sources CONFIGURE_DEPENDS command/*.cpp)
  add_executable(test_command ${sources})
  target_link_libraries(test_command PRIVATE test_main nlohmann_json::nlohmann_json)
  target_compile_definitions(test_command PRIVATE SWITCHBACK_VERSION="${PROJECT_VERSION}"
                             SWITCHBACK_PROGRAM="$<TARGET_FILE:switchback_command>")
  switchback_reuse_headers(test_command)
  switchback_own_flags(test_command)
  add_dependencies(test_command switchback_command)
  add_test(NAME command COMMAND test_command)
endif()

# Each fails a check on purpose, and its framework must print the report.
function(switchback_test_framework name library)
  add_executable(framework_${name} frameworks/${name}.cpp)
  target_link_libraries(framework_${name} PRIVATE Switchback::autodiff ${library})
  target_compile_options(framework_${name} PRIVATE -O0)
  switchback_own_flags(framework_${name})
  add_test(NAME framework_${name} COMMAND framework_${name})
  set_tests_properties(framework_${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "sign is flipped.*error bar.* x +-6 +6 ")
endfunction()

switchback_test_framework(boost_test test_main)
find_package(GTest QUIET CONFIG)
if(GTest_FOUND)
  switchback_test_framework(google_test GTest::gtest_main)
endif()
find_package(Catch2 QUIET CONFIG)
if(TARGET Catch2::Catch2WithMain)
  switchback_test_framework(catch2 Catch2::Catch2WithMain)
endif()

function(switchback_test_example name expected_output)
  add_test(NAME example_${name} COMMAND example_${name})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected_output}")
endfunction()

if(SWITCHBACK_EXAMPLES)
  switchback_test_example(constrained_likelihood
    "^converged.*weight {0.(29|3[01]).*mean   {-(1.9|2.0).*sigma  {0.(4[89]|5[012]), 1.[45]")
  switchback_test_example(bug_hunt
    "^At zero\npass.*fail.*proportional to x, 0\\.1 x.*wrong_gradient.*Repaired\npass.*converged")
  switchback_test_example(custom_op "\npass")
  switchback_test_example(ode_fit "^converged.*fitted rates 1.1000, 0.8000, 1.3000")
  switchback_test_example(own_optimizer "^converged.*x +{3, -1}")
  switchback_test_example(robust_fit "Cauchy +converged +height (4.9|5.0)[0-9] +rate 0.(29|30)")
  switchback_test_example(rosenbrock "L-BFGS\nconverged")
  switchback_test_example(three_verdicts "^pass.*\nfail.*\nundecided.*kink")
  switchback_test_example(gaussian_process "^converged.*noise 0\\.(08|09|10|11|12)\n")
  switchback_test_example(fashion_mnist "check pass.*test accuracy (8[5-9]|9[0-9])\\.[0-9]%")
  # The BLAS's threads spin while they wait, so this crawls on shared cores.
  set_tests_properties(example_fashion_mnist PROPERTIES RUN_SERIAL ON)
  if(NOT EXISTS /usr/share/datasets/fashion-mnist)
    set_tests_properties(example_fashion_mnist PROPERTIES DISABLED ON)
  endif()
endif()
