# The client spends its time waiting for people, and optimising it doubles the time to build it.
# The engine is in common/, and is always optimised.
add_part(ttt_client_core QUICK -O0 system/*.cpp play/*.cpp net/*.cpp)
target_link_libraries(ttt_client_core PUBLIC ttt_system)

add_part(ttt_client QUICK -O0 plain/*.cpp lobby/*.cpp screen/*.cpp arena/*.cpp arena/report/*.cpp commands/*.cpp)
# Only terminfo is used, and with none of ncurses's headers.
target_link_libraries(ttt_client PUBLIC ttt_client_core PRIVATE ${ncursesw_LINK_LIBRARIES})
embed_files(ttt_client ttt::client report_files arena/report/frame.html arena/report/report.css arena/report/report.js
            page/board.css page/board.js)

add_executable(ttt main.cpp)
target_link_libraries(ttt PRIVATE ttt_client)
target_compile_options(ttt PRIVATE -O0)
