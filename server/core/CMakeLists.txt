add_folder_library(ttt_core)
target_link_libraries(ttt_core PUBLIC ttt_protocol spdlog::spdlog)
