#   cmake --preset fuzz && cmake --build --preset fuzz && mkdir -p build/fuzz/corpus
#   build/fuzz/bin/fuzzer -dict=tests/fuzz/protocol.dict -max_len=6000 -len_control=0 \
#     -max_total_time=600 build/fuzz/corpus tests/fuzz/seeds

# Only clang has libFuzzer, but any compiler can run the target on its seeds.
add_library(hub_fuzzer OBJECT hub_fuzzer.cpp)
target_link_libraries(hub_fuzzer PUBLIC ttt_server)

if(TTT_TESTS)
  add_executable(fuzz_seeds replay.cpp)
  target_link_libraries(fuzz_seeds PRIVATE hub_fuzzer)
  set_target_properties(fuzz_seeds PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  file(GLOB seeds CONFIGURE_DEPENDS seeds/*)
  add_test(NAME fuzz.seeds COMMAND fuzz_seeds ${seeds})
endif()

if(TTT_FUZZER)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE hub_fuzzer)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
