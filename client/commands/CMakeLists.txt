add_folder_library(ttt_commands)
target_link_libraries(ttt_commands PUBLIC ttt_arena ttt_client_net ttt_plain ttt_screen PRIVATE CLI11::CLI11)
