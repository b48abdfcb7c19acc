add_folder_library(ttt_net)
target_link_libraries(ttt_net PUBLIC ttt_protocol asio)
