// How both programs read their command lines. CLI11 is slow to compile: include this sparingly.
#pragma once

#include <CLI/CLI.hpp>
#include <arpa/inet.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cstdint>
#include <iostream>
#include <optional>
#include <string>

#include "common/game/typing.hpp"
#include "common/system/exit_status.hpp"
#include "common/text/unicode.hpp"

namespace ttt {

/// A decimal number in a range. By itself CLI11 reads "010" as 8, and "" as 0.
template <typename Number>
CLI::Validator decimal(Number least, Number most) {
  const auto normalise = [least, most](std::string& text) -> std::string {
    const std::string digits(trim(text));
    const char* const last = digits.data() + digits.size();
    Number number = 0;
    const auto [end, error] = std::from_chars(digits.data(), last, number);
    if (error != std::errc{} || end != last || number < least || number > most) {
      return fmt::format("\"{}\" is not a whole number from {} to {}", text, least, most);
    }
    text = std::to_string(number);
    return {};
  };
  return {normalise, ""};
}

/// One of these words, in any letter case.
inline CLI::Validator one_of(const std::vector<std::string>& words) {
  const auto normalise = [words](std::string& text) -> std::string {
    text = lowercase(trim(text));
    if (std::ranges::find(words, text) != words.end()) return {};
    return fmt::format("\"{}\" is not one of {}", text, fmt::join(words, ", "));
  };
  return {normalise, ""};
}

inline CLI::Validator not_empty() {
  return {[](const std::string& text) { return trim(text).empty() ? "the value is empty" : ""; },
          ""};
}

inline CLI::Validator ip_address() {
  const auto normalise = [](std::string& text) -> std::string {
    text = lowercase(trim(text));
    if (text == "localhost") text = "127.0.0.1";
    if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
    in6_addr parsed{};
    if (::inet_pton(AF_INET, text.c_str(), &parsed) == 1 ||
        ::inet_pton(AF_INET6, text.substr(0, text.find('%')).c_str(), &parsed) == 1) {
      return {};
    }
    return fmt::format("\"{}\" is not an IP address, such as 192.168.1.5 or ::1", text);
  };
  return {normalise, ""};
}

/// Gives the exit status if the program should end here: after help, or a mistake. A callback may
/// report a mistake by throwing std::invalid_argument.
inline std::optional<ExitStatus> parse_command_line(CLI::App& app,
                                                    const std::vector<std::string>& words) {
  app.set_version_flag("--version", app.get_name() + " " TTT_VERSION, "Print the version and exit");
  app.get_formatter()->label("REQUIRED", "");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  const auto report = [&app](const std::exception& mistake) {
    std::string command = app.get_name();
    for (const CLI::App* named : app.get_subcommands()) command += " " + named->get_name();
    std::cerr << fmt::format("{}: {}\nTry \"{} --help\".\n", app.get_name(),
                             printable(mistake.what()), command);
    return exit_wrong_usage;
  };
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));  // CLI11 takes them last first.
    return std::nullopt;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return exit_done;
  } catch (const CLI::ParseError& error) {
    return report(error);
  } catch (const std::invalid_argument& error) {
    return report(error);
  }
}

inline std::optional<ExitStatus> parse_command_line(CLI::App& app, int argc, char** argv) {
  return parse_command_line(app, {argv + 1, argv + argc});
}

}  // namespace ttt
