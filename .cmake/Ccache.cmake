# Compiles through ccache where it is installed, unless another launcher was chosen.
find_program(SWITCHBACK_CCACHE ccache)
if(SWITCHBACK_CCACHE AND "${CMAKE_CXX_COMPILER_LAUNCHER}" MATCHES "^$|ccache$"
   AND NOT "${CMAKE_CXX_COMPILER_LAUNCHER}" MATCHES "sccache$")
  # The base folder lets clones share results. Precompiled headers need the sloppiness.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
      CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_SLOPPINESS=pch_defines,time_macros
      ${SWITCHBACK_CCACHE})
endif()
