add_library(ttt_game game/board.cpp game/classic.cpp game/match.cpp game/player.cpp game/square.cpp
                     game/typing.cpp game/ultimate.cpp game/variant.cpp)
target_link_libraries(ttt_game PUBLIC fmt::fmt)

add_library(ttt_text text/render.cpp text/sentences.cpp text/unicode.cpp)
target_link_libraries(ttt_text PUBLIC ttt_game PRIVATE PkgConfig::utf8proc)

add_library(ttt_protocol protocol/settings.cpp protocol/state.cpp)
target_link_libraries(ttt_protocol PUBLIC ttt_text PRIVATE nlohmann_json::nlohmann_json)
