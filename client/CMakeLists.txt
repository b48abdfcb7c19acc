pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET libarchive)
# libcsv comes with neither a CMake package nor a pkg-config file.
find_library(CSV_LIBRARY csv REQUIRED)

# The client spends its time waiting for people, and optimising it doubles the time to build it.
# The engine is in common/, and is always optimised.
add_part(ttt_client QUICK -O0 arena/*.cpp class/*.cpp commands/*.cpp lobby/*.cpp net/*.cpp
         plain/*.cpp play/*.cpp screen/*.cpp system/*.cpp)
# Only terminfo is used, and with none of ncurses's headers.
target_link_libraries(ttt_client PUBLIC ttt_sandbox PRIVATE ${ncursesw_LINK_LIBRARIES}
                      PkgConfig::libarchive PkgConfig::nettle ${CSV_LIBRARY})
# A page of the report has these styles, and these scripts, in this order.
embed_files(ttt_client ttt::client report_files arena/report/frame.html page/board.css
            arena/report/stepper.css arena/report/report.css page/language.js
            page/languages/en.json page/board.js page/dom.js page/words.js
            arena/report/languages/en.json arena/report/stepper.js arena/report/data.js
            arena/report/viewer.js arena/report/report.js)

# The sandbox measures a bot at each of its moves.
add_part(ttt_sandbox QUICK -O1 sandbox/*.cpp)
target_link_libraries(ttt_sandbox PUBLIC ttt_system PRIVATE PkgConfig::seccomp)

add_executable(ttt main.cpp)
target_link_libraries(ttt PRIVATE ttt_client)
target_compile_options(ttt PRIVATE $<$<BOOL:${TTT_QUICK_BUILD}>:-O0>)
