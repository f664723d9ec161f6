# The dependencies from conda-forge, for systems other than Debian and Ubuntu:
#   conda env create -f environment.yml && conda activate switchback
name: switchback
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - cmake >=3.21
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
