// How a command declares its options. CLI11 is slow to compile, so it stays behind this class.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace ttt::client {

/// A name such as "--port" declares an option, and one such as "HOST" a positional argument. A
/// `read` function may throw std::invalid_argument to refuse a value.
class Usage {
 public:
  using Read = std::function<void(const std::string&)>;
  using Words = std::vector<std::string>;

  explicit Usage(CLI::App& program) : app_(&program) {}

  /// Names the command. It comes before the command's options.
  void describe(const std::string& name, const std::string& summary, const Words& examples);

  Usage& flag(const std::string& name, const std::string& help, bool& target);
  Usage& flag(const std::string& name, const std::string& help, const std::function<void()>& set);
  Usage& text(const std::string& name, const std::string& type, const std::string& help,
              const Read& read);
  Usage& path(const std::string& name, const std::string& type, const std::string& help,
              std::optional<std::filesystem::path>& target);
  Usage& ip_address(const std::string& name, const std::string& help,
                    std::optional<std::string>& target);

  /// One of these words, in any letter case. `read` gets it in lower case.
  Usage& choice(const std::string& name, const std::string& type, const std::string& help,
                const Words& choices, const Read& read);

  /// A positional argument that takes all the words left, or an option that may be repeated.
  Usage& words(const std::string& name, const std::string& type, const std::string& help,
               Words& target);

  /// A whole number from `least` to `most`. The target is a Number or an optional one.
  template <typename Target, typename Number>
  Usage& number(const std::string& name, const std::string& type, const std::string& help,
                Target& target, Number least, Number most) {
    return whole_number(name, type, help, least, most,
                        [&target](std::uint64_t value) { target = static_cast<Number>(value); });
  }

  /// The option that was declared last must be given.
  void required();

 private:
  Usage& whole_number(const std::string& name, const std::string& type, const std::string& help,
                      std::uint64_t least, std::uint64_t most,
                      const std::function<void(std::uint64_t)>& read);

  CLI::App* app_;
  CLI::Option* last_ = nullptr;
};

}  // namespace ttt::client
