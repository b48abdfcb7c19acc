// Running the real programs. Whatever waits in vain here throws, with the output so far.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/system/os.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::test {

using Words = std::vector<std::string>;

inline constexpr const char* client_program = TTT_BIN_DIR "/ttt";
inline constexpr const char* server_program = TTT_BIN_DIR "/ttt-server";

Words operator+(Words words, const Words& more);

struct Finished {
  int status = 0;  ///< As a shell gives it: 128 + N after signal N.
  std::string out;
  std::string errors;
};

/// A running program, which is killed if it outlasts this object.
class Child {
 public:
  explicit Child(Words command);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  pid_t pid() const { return pid_; }
  std::string out() const { return read_file(streams_ / "out"); }
  std::string errors() const { return read_file(streams_ / "errors"); }

  void type(const std::string& text) const;
  void end_input() { input_ = {}; }

  /// Waits for this text to come after what was last waited for, and gives the rest of its line.
  std::string await(const std::string& text);
  void await_error(const std::string& text) const;

  Finished finish();
  Finished stop(int signal);

 private:
  [[noreturn]] void give_up(const std::string& awaited) const;

  TempFolder streams_;
  Descriptor input_;
  pid_t pid_ = -1;
  std::optional<int> status_;
  std::size_t seen_ = 0;
};

/// Somebody's account: a home folder of its own, and the programs that run there.
class Home {
 public:
  /// The launcher goes before every command.
  explicit Home(Words launcher = {}) : launcher_(std::move(launcher)) {}

  std::string operator/(const std::string& name) const { return folder_ / name; }

  Words command(const Words& words) const;
  Child start(const Words& words) const { return Child(command(words)); }
  Child ttt(const Words& arguments) const { return start(Words{client_program} + arguments); }
  Finished run_ttt(const Words& arguments, const std::string& input = "") const;

  /// The live processes that were started here or by those that were; all, or those of one name.
  std::vector<pid_t> processes(const std::string& name = "") const;
  bool falls_quiet() const {
    return eventually([this] { return processes().empty(); });
  }

 private:
  TempFolder folder_;
  Words launcher_;
};

/// A ttt-server on 127.0.0.1 that is ready for connections.
class Server : public Child {
 public:
  explicit Server(const Home& home, const Words& options = {}, std::uint16_t on_port = 0);

  std::string address;
  std::uint16_t port;
};

std::uint16_t port_of(const std::string& address);

}  // namespace ttt::test
