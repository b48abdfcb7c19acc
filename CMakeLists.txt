cmake_minimum_required(VERSION 3.25)
project(
  ttt
  VERSION 1.3.0
  DESCRIPTION "Tic-tac-toe between terminals and browsers"
  LANGUAGES C CXX) # SQLiteCpp's package needs C.

option(TTT_TESTS "Build the tests" ON)
option(TTT_BENCHMARKS "Build the benchmarks" OFF)
option(TTT_QUICK_BUILD "Optimise only what has to be fast" OFF)
option(TTT_FUZZER "Build the libFuzzer target (needs clang)" OFF)
option(TTT_SANITIZE "Use the address and undefined-behaviour sanitizers" OFF)
option(TTT_SANITIZE_THREADS "Use the thread sanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include_directories(${PROJECT_SOURCE_DIR})
# A designated initializer leaves the other fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # g++ 12 gives it falsely for "literal" + std::string.
endif()
# Unoptimised code need not call std::move and std::forward, nor the compiler emit them.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-ffold-simple-inlines>)
if(TTT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(TTT_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    add_compile_options(-Wno-tsan) # Asio has a fence, which the sanitizer does not model.
  endif()
endif()
if(TTT_FUZZER)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(qrencode REQUIRED IMPORTED_TARGET libqrencode)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle hogweed)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(ncursesw REQUIRED IMPORTED_TARGET ncursesw)

# Asio is headers alone, and comes with no CMake package.
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
add_library(asio INTERFACE)
target_include_directories(asio SYSTEM INTERFACE ${ASIO_INCLUDE_DIR})
target_compile_definitions(asio INTERFACE ASIO_NO_DEPRECATED)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang) # Asio 1.22 does not see that clang has C++20's coroutines.
  target_compile_definitions(asio INTERFACE ASIO_HAS_CO_AWAIT=1 ASIO_HAS_STD_COROUTINE=1)
endif()
target_link_libraries(asio INTERFACE Threads::Threads)

# add_part(NAME [QUICK OPTION] GLOB...) makes a library. A unity build joins files only within a
# part, and most of a small unit's time goes on the libraries' headers, so the parts are few.
# TTT_QUICK_BUILD gives it that option: a part that no move passes through needs no optimising.
function(add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" QUICK "")
  file(GLOB sources CONFIGURE_DEPENDS ${part_UNPARSED_ARGUMENTS})
  add_library(${name} ${sources})
  if(TTT_QUICK_BUILD)
    target_compile_options(${name} PRIVATE ${part_QUICK})
  endif()
endfunction()

include(common/embed.cmake)
# Units are built in this order. With the largest first, no core is left idle at the end.
add_subdirectory(server)
add_subdirectory(client)
add_subdirectory(common)

include(common/package/package.cmake)

if(TTT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TTT_BENCHMARKS)
  add_subdirectory(tests/bench)
endif()
if(TTT_TESTS OR TTT_FUZZER)
  add_subdirectory(tests/fuzz)
endif()
