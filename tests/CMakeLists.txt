find_package(GTest REQUIRED)
include(GoogleTest)

# One test program for each folder here. A new .cpp file is picked up by itself.
function(add_suite folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} GTest::gmock_main nlohmann_json::nlohmann_json)
  target_compile_definitions(${folder}_tests PRIVATE TTT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                     TTT_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
  # Optimising the tests themselves would take longer than running them.
  target_compile_options(${folder}_tests PRIVATE -O0)
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  gtest_discover_tests(${folder}_tests TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)
endfunction()

add_suite(common ttt_net ttt_system)
add_suite(server ttt_store)
add_suite(client ttt_arena ttt_client_net ttt_plain ttt_screen)
add_suite(e2e ttt_protocol ttt_system)

# The docs' examples and schema are tested in Python. Debian's own has the jsonschema package.
find_program(TTT_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME docs COMMAND ${TTT_PYTHON} -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/docs -p *_test.py)
set_tests_properties(docs PROPERTIES ENVIRONMENT TTT_BIN_DIR=${PROJECT_BINARY_DIR}/bin TIMEOUT 300)
