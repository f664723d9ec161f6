# Installs what find_package(Switchback) reads.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Switchback)
write_basic_package_version_file(SwitchbackConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT SwitchbackTargets NAMESPACE Switchback:: DESTINATION ${package_folder})
install(FILES .cmake/SwitchbackConfig.cmake ${PROJECT_BINARY_DIR}/SwitchbackConfigVersion.cmake
        DESTINATION ${package_folder})
