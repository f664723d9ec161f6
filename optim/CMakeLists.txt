switchback_library(optim)
target_link_libraries(switchback_optim PUBLIC Switchback::autodiff)

# Loops marked `omp simd` are vectorized, and a step rounds as it is written.
target_compile_options(switchback_optim PRIVATE -fopenmp-simd -ffp-contract=off)
