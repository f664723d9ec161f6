switchback_library(models)
target_link_libraries(switchback_models PUBLIC Switchback::autodiff PRIVATE ZLIB::ZLIB)
