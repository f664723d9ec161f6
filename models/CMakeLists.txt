switchback_library(models)
target_link_libraries(switchback_models
  PUBLIC Switchback::optim
  PRIVATE Boost::headers nlohmann_json::nlohmann_json ZLIB::ZLIB)
