find_package(wslay REQUIRED)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)
# http-parser comes with neither a CMake package nor a pkg-config file.
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)

add_part(ttt_server QUICK -O2 log.cpp core/*.cpp store/*.cpp web/*.cpp net/*.cpp)
target_link_libraries(ttt_server PUBLIC ttt_system spdlog::spdlog SQLiteCpp wslay
                                 PRIVATE PkgConfig::nettle ${HTTP_PARSER_LIBRARY})
file(GLOB page CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/client/page/*.*)
embed_files(ttt_server ttt::web page_files ${page})
file(GLOB formats CONFIGURE_DEPENDS store/formats/*.sql)
list(SORT formats COMPARE NATURAL)
embed_files(ttt_server ttt::server format_steps ${formats})

add_executable(ttt-server main.cpp)
# The linker keeps its first copy of each inline function, so the optimised parts go first.
target_link_libraries(ttt-server PRIVATE ttt_server ttt_protocol ttt_game)
