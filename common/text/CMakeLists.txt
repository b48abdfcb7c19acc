add_folder_library(ttt_text)
target_link_libraries(ttt_text PUBLIC ttt_game PRIVATE PkgConfig::utf8proc PkgConfig::qrencode)
