// How both programs read their command lines. CLI11 is slow to compile, so it stays behind this.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace ttt {

enum ExitStatus : std::uint8_t { exit_done = 0, exit_failed = 1, exit_wrong_usage = 2 };

/// Declare the options, each with the variable that it fills, and then call `read`.
///
/// A name such as "--port" declares an option, and one such as "HOST" a positional argument. To
/// refuse a value, or options that do not go together, throw std::invalid_argument.
class CommandLine {
 public:
  using Words = std::vector<std::string>;
  using Take = std::function<void(const std::string&)>;

  struct Help {
    std::string name;
    std::string summary;
    Words examples;
  };

  /// `column` is where the help on each option starts.
  CommandLine(const Help& program, std::size_t column, Words words);
  ~CommandLine();
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;

  /// Lists a command. Options that are declared later belong to the one that is chosen.
  void add_command(const Help& command, bool is_chosen);

  void flag(const std::string& name, const std::string& help, bool& target);
  void flag(const std::string& name, const std::string& help, const std::function<void()>& set);
  void text(const std::string& name, const std::string& type, const std::string& help,
            const Take& take);
  void path(const std::string& name, const std::string& type, const std::string& help,
            std::optional<std::filesystem::path>& target);
  void ip_address(const std::string& name, const std::string& help,
                  std::optional<std::string>& target);

  /// One of these words, in any letter case. `take` gets it in lower case.
  void choice(const std::string& name, const std::string& type, const std::string& help,
              const Words& choices, const Take& take);

  /// A positional argument that takes all the words left, or an option that may be repeated.
  void words(const std::string& name, const std::string& type, const std::string& help,
             Words& target);

  /// A whole number from `least` to `most`. The target is such a number, or an optional one.
  template <typename Target, typename Number>
  void number(const std::string& name, const std::string& type, const std::string& help,
              Target& target, std::type_identity_t<Number> least, Number most) {
    text(name, type, help, [&target](const std::string& digits) {
      target = static_cast<Number>(std::stoull(digits));
    });
    only_from(least, most);
  }

  // These three are about the option that was declared last.
  void required();
  void hidden();

  /// `fault_of` says what is wrong with a value, or gives "". It may also tidy the value.
  void check(const std::function<std::string(std::string&)>& fault_of);

  /// Fills the variables. If help was asked for, it throws what `run` catches.
  void read();
  std::string help() const;

  /// Runs a function that calls `read`, and tells of wrong usage.
  ExitStatus run(const std::function<ExitStatus()>& program);

 private:
  void only_from(std::uint64_t least, std::uint64_t most);

  Words words_;
  std::unique_ptr<CLI::App> program_;
  CLI::App* chosen_;
  CLI::Option* last_ = nullptr;
};

}  // namespace ttt
