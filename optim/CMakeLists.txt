switchback_library(optim)
target_link_libraries(switchback_optim
  PUBLIC Switchback::autodiff
  PRIVATE Boost::headers LAPACK::LAPACK nlohmann_json::nlohmann_json ZLIB::ZLIB)

# Loops marked `omp simd` are vectorized, and a step rounds as it is written.
target_compile_options(switchback_optim PRIVATE
  -fopenmp-simd -fno-math-errno -fno-trapping-math -ffp-contract=off)
