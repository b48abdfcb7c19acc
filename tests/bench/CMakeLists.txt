find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmarks ${sources})
target_link_libraries(benchmarks PRIVATE ttt_client ttt_server benchmark::benchmark_main)
target_compile_definitions(benchmarks PRIVATE TTT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                              TTT_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
set_target_properties(benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(slow_disk MODULE slow_disk/slow_disk.cpp)
target_compile_definitions(benchmarks PRIVATE TTT_SLOW_DISK="$<TARGET_FILE:slow_disk>")
add_dependencies(benchmarks ttt ttt-server slow_disk)
