switchback_library(autodiff)
target_link_libraries(switchback_autodiff
  PUBLIC xtensor fmt::fmt
  PRIVATE Boost::headers hwy::hwy PkgConfig::SLEEF BLAS::BLAS LAPACK::LAPACK OpenMP::OpenMP_CXX)

# A formula rounds as it is written: kernels ask for a fused multiply-add where they want one.
target_compile_options(switchback_autodiff PRIVATE -ffp-contract=off -fno-math-errno)

# Recording an operation makes many short calls within the library, which need no indirection.
target_link_options(switchback_autodiff PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic-functions>)
