add_library(ttt_core core/hub.cpp core/hub_requests.cpp core/lobby.cpp core/room.cpp)
target_link_libraries(ttt_core PUBLIC ttt_protocol spdlog::spdlog)

add_library(ttt_store store/database_file.cpp store/schema.cpp store/store.cpp)
target_link_libraries(ttt_store PUBLIC ttt_core ttt_system SQLiteCpp)

add_library(ttt_server_net net/listener.cpp net/responder.cpp net/serve.cpp net/switchboard.cpp)
target_link_libraries(ttt_server_net PUBLIC ttt_core ttt_store ttt_net)

add_executable(ttt-server main.cpp)
target_link_libraries(ttt-server PRIVATE ttt_server_net CLI11::CLI11)
