add_folders()

add_executable(ttt main.cpp)
target_link_libraries(ttt PRIVATE ttt_commands)
