# Players do not need the trainer, so it is built only with the tests.
if(TTT_TESTS)
  add_library(ttt_trainer training.cpp)
  target_link_libraries(ttt_trainer PUBLIC ttt_engine)

  add_executable(ttt-train main.cpp)
  target_link_libraries(ttt-train PRIVATE ttt_trainer)
endif()
