add_folder_library(ttt_system)
target_link_libraries(ttt_system PUBLIC ttt_text)
target_compile_definitions(ttt_system INTERFACE TTT_VERSION="${PROJECT_VERSION}")
