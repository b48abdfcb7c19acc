add_part(ttt_protocol QUICK -O2 text/*.cpp protocol/*.cpp)
target_link_libraries(ttt_protocol PUBLIC ttt_game PRIVATE nlohmann_json::nlohmann_json
                                                           PkgConfig::utf8proc PkgConfig::qrencode)

add_part(ttt_game game/*.cpp engine/*.cpp)
target_link_libraries(ttt_game PUBLIC fmt::fmt)
# Without optimising, one review would take many seconds.
target_compile_options(ttt_game PRIVATE $<$<NOT:$<CONFIG:Release>>:-O2>)
embed_files(ttt_game ttt::engine weight_files engine/weights.bin)

add_part(ttt_system QUICK -O0 system/*.cpp net/*.cpp)
target_link_libraries(ttt_system PUBLIC ttt_protocol asio PRIVATE CLI11::CLI11 PkgConfig::nettle)
target_compile_definitions(ttt_system PUBLIC TTT_VERSION="${PROJECT_VERSION}")

# Players do not need the trainer, so it is built only with the tests.
if(TTT_TESTS)
  add_library(ttt_trainer engine/trainer/training.cpp)
  target_link_libraries(ttt_trainer PUBLIC ttt_game)

  add_executable(ttt-train engine/trainer/main.cpp)
  target_link_libraries(ttt-train PRIVATE ttt_trainer)
endif()
