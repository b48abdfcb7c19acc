add_library(ttt_game game/board.cpp game/classic.cpp game/match.cpp game/player.cpp game/square.cpp
                     game/typing.cpp game/ultimate.cpp game/variant.cpp)
target_link_libraries(ttt_game PUBLIC fmt::fmt)

add_library(ttt_text text/columns.cpp text/render.cpp text/sentences.cpp text/unicode.cpp)
target_link_libraries(ttt_text PUBLIC ttt_game PRIVATE PkgConfig::utf8proc)

add_library(
  ttt_protocol
  protocol/discovery.cpp protocol/fields.cpp protocol/framing.cpp protocol/request_codec.cpp
  protocol/response_decoder.cpp protocol/response_encoder.cpp protocol/responses.cpp
  protocol/settings.cpp protocol/state.cpp)
target_link_libraries(ttt_protocol PUBLIC ttt_text PRIVATE nlohmann_json::nlohmann_json)

add_library(ttt_net net/address.cpp net/connection.cpp net/interfaces.cpp)
target_link_libraries(ttt_net PUBLIC ttt_protocol asio)

add_library(ttt_system system/descriptor.cpp system/environment.cpp)
target_link_libraries(ttt_system PUBLIC ttt_text)
target_compile_definitions(ttt_system INTERFACE TTT_VERSION="${PROJECT_VERSION}")
