add_folder_library(ttt_screen)
target_link_libraries(ttt_screen PUBLIC ttt_lobby PRIVATE PkgConfig::ncursesw)
