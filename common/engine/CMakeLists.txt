include(${PROJECT_SOURCE_DIR}/common/embed.cmake)

add_folder_library(ttt_engine)
target_link_libraries(ttt_engine PUBLIC ttt_game)
embed_files(ttt_engine ttt::engine weight_files weights.bin)

add_subdirectory(trainer)
