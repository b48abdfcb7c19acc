add_folder_library(ttt_game)
target_link_libraries(ttt_game PUBLIC fmt::fmt)
