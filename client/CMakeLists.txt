# The client spends its time waiting for people, and optimising it doubles the time to build it.
# The engine is in common/, and is always optimised.
add_part(ttt_client QUICK -O0 */*.cpp)
# Only terminfo is used, and with none of ncurses's headers.
target_link_libraries(ttt_client PUBLIC ttt_system PRIVATE ${ncursesw_LINK_LIBRARIES} PkgConfig::seccomp)
# A page of the report has these styles, and these scripts, in this order.
embed_files(ttt_client ttt::client report_files arena/report/frame.html page/board.css
            arena/report/report.css page/board.js page/dom.js page/words.js arena/report/data.js
            arena/report/viewer.js arena/report/report.js)

add_executable(ttt main.cpp)
target_link_libraries(ttt PRIVATE ttt_client)
target_compile_options(ttt PRIVATE $<$<BOOL:${TTT_QUICK_BUILD}>:-O0>)
