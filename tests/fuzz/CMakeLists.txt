#   cmake --preset fuzz && cmake --build --preset fuzz && mkdir -p build/fuzz/corpus
#   build/fuzz/bin/fuzzer -dict=tests/fuzz/protocol.dict -max_len=6000 -len_control=0 \
#     -max_total_time=600 build/fuzz/corpus tests/fuzz/seeds
add_executable(fuzzer hub_fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE ttt_core)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
