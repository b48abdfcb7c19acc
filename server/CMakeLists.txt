find_package(wslay REQUIRED)
# http-parser comes with neither a CMake package nor a pkg-config file.
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)
find_path(CODEMIRROR_DIR lib/codemirror.js PATHS /usr/share/javascript/codemirror REQUIRED)

add_part(ttt_server QUICK -O2 log.cpp program.cpp core/*.cpp store/*.cpp web/*.cpp class/*.cpp net/*.cpp)
target_link_libraries(ttt_server PUBLIC ttt_system spdlog::spdlog SQLiteCpp wslay
                                 PRIVATE PkgConfig::nettle ${HTTP_PARSER_LIBRARY})

# add_to_site(PREFIX FOLDER GLOB...) has the files served at /PREFIX and their paths in that folder.
function(add_to_site prefix folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder} ${ARGN})
  list(TRANSFORM files REPLACE ".+" "${prefix}\\0=${folder}/\\0")
  set(site ${site} ${files} PARENT_SCOPE)
endfunction()
add_to_site(page/ ${PROJECT_SOURCE_DIR}/client/page *.*)
add_to_site(class/page/ ${PROJECT_SOURCE_DIR}/client/class/page *.*)
add_to_site(arena/report/ ${PROJECT_SOURCE_DIR}/client/arena/report stepper.* languages/*.json)
add_to_site(examples/ ${PROJECT_SOURCE_DIR}/docs/examples starter.py Starter.java starter.cpp
            starter.js)
foreach(file lib/codemirror.js lib/codemirror.css mode/python/python.js mode/clike/clike.js
        mode/javascript/javascript.js addon/edit/matchbrackets.js addon/edit/closebrackets.js
        addon/comment/comment.js)
  cmake_path(GET file FILENAME name)
  list(APPEND site codemirror/${name}=${CODEMIRROR_DIR}/${file})
endforeach()
embed_files(ttt_server ttt::web site_files FOR_WEB ${site})

embed_files(ttt_server ttt::server class_format class/format.sql)
file(GLOB formats CONFIGURE_DEPENDS store/formats/*.sql)
list(SORT formats COMPARE NATURAL)
embed_files(ttt_server ttt::server format_steps ${formats})

add_executable(ttt-server main.cpp)
# The linker keeps its first copy of each inline function, so the optimised parts go first.
target_link_libraries(ttt-server PRIVATE ttt_server ttt_protocol ttt_game)
