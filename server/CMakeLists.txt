add_folders()

add_executable(ttt-server main.cpp)
target_link_libraries(ttt-server PRIVATE ttt_server_net)
