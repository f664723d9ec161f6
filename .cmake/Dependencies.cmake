# Public: these appear in our headers.
find_package(xtensor REQUIRED)
find_package(fmt REQUIRED)

# Private to the libraries.
find_package(Boost REQUIRED CONFIG)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(BLAS REQUIRED)
find_package(LAPACK REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET sleef)
find_package(ZLIB REQUIRED)
