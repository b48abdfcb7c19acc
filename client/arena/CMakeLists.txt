include(${PROJECT_SOURCE_DIR}/common/embed.cmake)

add_folder_library(ttt_arena)
file(GLOB report_sources CONFIGURE_DEPENDS report/*.cpp)
target_sources(ttt_arena PRIVATE ${report_sources})
target_link_libraries(ttt_arena PUBLIC ttt_engine ttt_protocol ttt_system Threads::Threads)
embed_files(ttt_arena ttt::client report_files report/frame.html report/report.css report/report.js
            ../page/board.css ../page/board.js)
