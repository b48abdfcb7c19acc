add_subdirectory(engine)

add_library(ttt_client_system system/line_input.cpp system/waiting.cpp)
target_link_libraries(ttt_client_system PUBLIC ttt_protocol ttt_system Threads::Threads)

add_library(ttt_play play/local_table.cpp play/narration.cpp play/replay.cpp play/session.cpp
                     play/table.cpp play/view.cpp)
target_link_libraries(ttt_play PUBLIC ttt_engine ttt_client_system)

add_library(ttt_plain plain/plain.cpp plain/transcript.cpp)
target_link_libraries(ttt_plain PUBLIC ttt_play)

add_library(ttt_screen screen/boards.cpp screen/canvas.cpp screen/controls.cpp screen/panel.cpp
                       screen/replaying.cpp screen/scene.cpp screen/screen.cpp screen/terminal.cpp)
target_link_libraries(ttt_screen PUBLIC ttt_play PRIVATE PkgConfig::ncursesw)

add_library(ttt_client_net net/finder.cpp net/link.cpp net/lookup.cpp net/queries.cpp
                           net/remote_table.cpp net/seat_file.cpp)
target_link_libraries(ttt_client_net PUBLIC ttt_play ttt_net)

add_library(ttt_arena arena/bot_program.cpp arena/entrant.cpp arena/process.cpp arena/referee.cpp
                      arena/standings.cpp arena/tournament.cpp)
target_link_libraries(ttt_arena PUBLIC ttt_engine ttt_client_system)

add_executable(
  ttt main.cpp commands/arena.cpp commands/arguments.cpp commands/bot.cpp commands/browsing.cpp
      commands/check.cpp commands/choosing.cpp commands/hosted_server.cpp commands/playing.cpp)
target_link_libraries(ttt PRIVATE ttt_arena ttt_client_net ttt_plain ttt_screen CLI11::CLI11)
