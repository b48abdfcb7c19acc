find_package(GTest REQUIRED)
include(GoogleTest)

if(TTT_SANITIZE OR TTT_SANITIZE_THREADS)
  add_compile_definitions(TTT_SANITIZED)
endif()

# All that the GoogleTest suite needs. Its tests have the label "unit".
add_custom_target(unit_tests)
add_dependencies(unit_tests ttt ttt-server)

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
  gtest_discover_tests(${folder}_tests TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST
                       PROPERTIES TIMEOUT 120 LABELS unit)
  add_dependencies(unit_tests ${folder}_tests)
endfunction()

add_suite(common ttt_trainer ttt_system)
add_suite(server ttt_server)
add_suite(client ttt_client)
add_suite(e2e ttt_system)

# These folders are tested in Python. Debian's own has the packages that they import.
# Only with -v does it name what it skips.
find_program(TTT_PYTHON python3 HINTS /usr/bin REQUIRED)
function(add_python_test name folder module)
  add_test(NAME ${name} COMMAND ${TTT_PYTHON} -B -m unittest -v ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "TTT_BIN_DIR=${PROJECT_BINARY_DIR}/bin;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support;${ARGN}")
endfunction()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.py)
foreach(script ${scripts})
  cmake_path(GET script PARENT_PATH folder)
  cmake_path(GET script STEM module)
  add_python_test(${folder}.${module} ${folder} ${module})
endforeach()

# All the page's tests use Chromium. To keep the suite short, the other browsers repeat only those
# that lean most on the browser: more of them in WebKit, which every iPhone has.
foreach(topic beginning class learning party playing report returning)
  add_python_test(page.webkit.${topic}_test page ${topic}_test TTT_BROWSER=webkit)
endforeach()
foreach(topic class playing returning)
  add_python_test(page.firefox.${topic}_test page ${topic}_test TTT_BROWSER=firefox)
endforeach()

# The page's logic, with no browser or server. TAP is the report that .ci/skips.py reads.
file(GLOB scripts CONFIGURE_DEPENDS page/*_test.mjs)
foreach(script ${scripts})
  cmake_path(GET script STEM module)
  add_test(NAME page.node.${module} COMMAND node --test-reporter=tap ${script})
  set_tests_properties(page.node.${module} PROPERTIES TIMEOUT 120)
endforeach()
