// Runs the fuzz target once on each file that is named. A broken promise aborts.
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "tests/support/temp_folder.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that is a failure too.
  for (const char* file : std::span(argv, argc).subspan(1)) {
    const std::string input = ttt::test::read_file(file);
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
  }
  return argc > 1 ? 0 : 1;
}
