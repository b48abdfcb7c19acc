add_folder_library(ttt_screen)
# Only terminfo is used, and with none of ncurses's headers.
target_link_libraries(ttt_screen PUBLIC ttt_lobby PRIVATE ${ncursesw_LINK_LIBRARIES})
