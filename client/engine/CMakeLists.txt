add_library(ttt_engine casual.cpp playout.cpp position.cpp search.cpp solver.cpp strategy.cpp
                       tree.cpp)
target_link_libraries(ttt_engine PUBLIC ttt_protocol)
