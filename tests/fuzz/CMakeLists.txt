#   cmake --preset fuzz && cmake --build --preset fuzz && mkdir -p build/fuzz/corpus
#   build/fuzz/bin/fuzzer -dict=tests/fuzz/protocol.dict -max_len=6000 -len_control=0 \
#     -max_total_time=600 build/fuzz/corpus tests/fuzz/seeds

# Any compiler can compile it, so it keeps up with the server; only clang can link it.
add_library(hub_fuzzer OBJECT hub_fuzzer.cpp)
target_link_libraries(hub_fuzzer PUBLIC ttt_server_net)

if(TTT_FUZZER)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE hub_fuzzer)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
