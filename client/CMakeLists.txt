# The client spends its time waiting for people, and optimising it doubles the time to build it.
# The engine is in common/, and is always optimised.
if(TTT_QUICK_BUILD)
  add_compile_options(-O0)
endif()

add_folders()

add_executable(ttt main.cpp)
target_link_libraries(ttt PRIVATE ttt_commands)
