# Installs BUILD under SCRATCH and moves the prefix, then builds and runs the project beside this
# file against it.
function(run)
  execute_process(COMMAND ${ARGV} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${SCRATCH})
run(${CMAKE_COMMAND} -E env --unset=DESTDIR
    ${CMAKE_COMMAND} --install ${BUILD} --prefix ${SCRATCH}/installed)
file(RENAME ${SCRATCH}/installed ${SCRATCH}/moved)
if(HAS_COMMAND)
  run(${SCRATCH}/moved/bin/switchback grad x^2 --at x=3)
endif()

# Hiding the private dependencies shows that a user needs none of them.
foreach(package BLAS Boost hwy nlohmann_json OpenMP PkgConfig ZLIB)
  list(APPEND hidden -DCMAKE_DISABLE_FIND_PACKAGE_${package}=ON)
endforeach()
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B ${SCRATCH}/build -G ${GENERATOR}
    --no-warn-unused-cli ${hidden} -DSwitchback_ROOT=${SCRATCH}/moved
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS}
    -Dxtensor_DIR=${xtensor_DIR} -Dfmt_DIR=${fmt_DIR})
run(${CMAKE_COMMAND} --build ${SCRATCH}/build)
run(${SCRATCH}/build/core)
run(${SCRATCH}/build/objectives)
run(${SCRATCH}/build/hand_written)
