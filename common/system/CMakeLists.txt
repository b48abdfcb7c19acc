add_folder_library(ttt_system)
target_link_libraries(ttt_system PUBLIC ttt_text PRIVATE CLI11::CLI11)
target_compile_definitions(ttt_system PUBLIC TTT_VERSION="${PROJECT_VERSION}")
