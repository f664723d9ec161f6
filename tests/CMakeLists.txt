find_package(Boost REQUIRED CONFIG COMPONENTS unit_test_framework)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC Boost::unit_test_framework)
switchback_own_flags(test_main)

# One program for each folder: tests/<folder>/*.cpp tests that folder of the library.
function(switchback_test folder library)
  string(REPLACE "/" "_" name ${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE test_main Switchback::${library})
  target_include_directories(test_${name} PRIVATE . ${PROJECT_SOURCE_DIR}/${library}/src)
  switchback_own_flags(test_${name})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()
