#include <poll.h>

#include <csignal>
#include <iostream>
#include <stdexcept>

#include "client/commands/arguments.hpp"
#include "client/system/loop.hpp"
#include "common/system/descriptor.hpp"
#include "common/text/unicode.hpp"

namespace {

/// Lost output is a failure, unless its reader chose to leave, as `head` does.
void check_output_was_written() {
  pollfd hang_up{.fd = STDOUT_FILENO};
  if (!std::cout.flush() && ::poll(&hang_up, 1, 0) == 0) {
    throw std::runtime_error("Cannot write to standard output; check that its disk is not full.");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  ttt::open_standard_streams();
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // A closed pipe should fail the write instead.
  const auto asked = ttt::client::read_arguments(argc, argv);
  if (const auto* status = std::get_if<ttt::ExitStatus>(&asked)) return *status;
  std::get<std::unique_ptr<ttt::client::Command>>(asked)->run();
  check_output_was_written();
  return ttt::exit_done;
} catch (const ttt::client::Interrupted&) {
  return 128 + SIGINT;  // As a shell reports Ctrl-C.
} catch (const std::exception& error) {
  std::cout.flush();
  std::cerr << "ttt: " << ttt::printable(error.what()) << '\n';
  return ttt::exit_failed;
}
