find_package(wslay REQUIRED)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)
# http-parser comes with neither a CMake package nor a pkg-config file.
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)

add_folder_library(ttt_web)
target_link_libraries(ttt_web PUBLIC ttt_protocol PRIVATE wslay PkgConfig::nettle ${HTTP_PARSER_LIBRARY})

include(${PROJECT_SOURCE_DIR}/common/embed.cmake)
set(page ${PROJECT_SOURCE_DIR}/client/page)
file(GLOB files CONFIGURE_DEPENDS ${page}/*.html ${page}/*.css ${page}/*.js ${page}/*.svg)
embed_files(ttt_web ttt::web page_files ${files})
