# The dependencies from conda-forge, with a compiler and a CMake that are new enough:
#   conda env create -f environment.yml && conda activate switchback
name: switchback
channels:
  - conda-forge
dependencies:
  - gxx >=16
  - cmake >=4.4
  - ninja
  - pkg-config
  - ccache
  - xtensor
  - fmt
  - libboost-devel
  - nlohmann_json
  - libhwy
  - sleef
  - openblas
  - zlib
  - eigen
  - gtest
  - catch2
