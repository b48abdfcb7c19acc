#include "common/system/command_line.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <charconv>
#include <iostream>

#include "common/game/typing.hpp"
#include "common/net/address.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt {
namespace {

std::string footer_of(const CommandLine::Help& help) {
  return fmt::format("Examples:\n  {}", join_with(help.examples, "\n  "));
}

/// One line of a list. A term that reaches the column has its text on the next line.
std::string help_line(const std::string& term, const std::string& text, std::size_t column) {
  std::string start = "  " + term;
  const bool fits = start.size() < column;
  start += fits ? std::string(column - start.size(), ' ') : '\n' + std::string(column, ' ');
  return start + text + '\n';
}

/// CLI11's own layout changes from version to version, and the bash completion reads this one.
std::string help_of(const CLI::App& app, const std::string& name, std::size_t column) {
  std::string usage = name + " [OPTIONS]";
  std::string arguments;
  std::string options;
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;  // It is hidden.
    const bool repeats = option->get_expected_max() > 1;
    std::string term = option->get_name(option->get_positional(), /*all_options=*/true);
    if (option->get_positional()) {
      const std::string word = repeats ? term + "..." : term;
      usage += option->get_required() ? " " + word : " [" + word + "]";
    } else if (option->get_expected_max() > 0) {
      term += " " + option->get_type_name();
    }
    (option->get_positional() ? arguments : options) +=
        help_line(repeats ? term + " ..." : term, option->get_description(), column);
  }
  std::string commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands += help_line(command->get_name(), command->get_description(), column);
  }
  const auto section = [](const std::string& heading, const std::string& lines) {
    return lines.empty() ? "" : fmt::format("\n{}:\n{}", heading, lines);
  };
  return fmt::format("{}\nUsage: {}{}\n{}{}{}\n{}\n", app.get_description(), usage,
                     commands.empty() ? "" : " [COMMAND]", section("Arguments", arguments),
                     section("Options", options), section("Commands", commands), app.get_footer());
}

std::string refuse_empty(const std::string& text) {
  return trim(text).empty() ? "the value is empty" : "";
}

}  // namespace

CommandLine::CommandLine(const Help& program, std::size_t column, Words words)
    : words_(std::move(words)),
      program_(std::make_unique<CLI::App>(program.summary, program.name)),
      chosen_(program_.get()) {
  program_->footer(footer_of(program));
  program_->formatter_fn([column](const CLI::App* app, const std::string& name, auto /*mode*/) {
    return help_of(*app, name, column);
  });
}

CommandLine::~CommandLine() = default;

void CommandLine::add_command(const Help& command, bool is_chosen) {
  program_->require_subcommand(0, 1);
  CLI::App* added = program_->add_subcommand(command.name, command.summary);
  added->footer(footer_of(command));
  if (is_chosen) chosen_ = added;
}

void CommandLine::flag(const std::string& name, const std::string& help, bool& target) {
  last_ = chosen_->add_flag(name, target, help);
}

void CommandLine::flag(const std::string& name, const std::string& help,
                       const std::function<void()>& set) {
  last_ = chosen_->add_flag_callback(name, set, help);
}

void CommandLine::text(const std::string& name, const std::string& type, const std::string& help,
                       const Take& take) {
  last_ = chosen_->add_option_function<std::string>(name, take, help)->type_name(type);
  check(refuse_empty);
}

void CommandLine::path(const std::string& name, const std::string& type, const std::string& help,
                       std::optional<std::filesystem::path>& target) {
  text(name, type, help, [&target](const std::string& value) { target = value; });
}

void CommandLine::ip_address(const std::string& name, const std::string& help,
                             std::optional<std::string>& target) {
  text(name, "ADDRESS", help, [&target](const std::string& value) { target = value; });
  check([](std::string& value) -> std::string {
    value = lowercase(trim(value));
    if (value == "localhost") value = "127.0.0.1";
    if (value.starts_with('[') && value.ends_with(']')) value = value.substr(1, value.size() - 2);
    const bool has_zone = contains(value, ":") && contains(value, "%");  // As in fe80::1%eth0.
    if (net::is_ip_address(has_zone ? value.substr(0, value.find('%')) : value)) return "";
    return fmt::format("\"{}\" is not an IP address, such as 192.168.1.5 or ::1", value);
  });
}

void CommandLine::choice(const std::string& name, const std::string& type, const std::string& help,
                         const Words& choices, const Take& take) {
  text(name, type, help, take);
  check([choices](std::string& value) -> std::string {
    value = lowercase(trim(value));
    if (std::ranges::count(choices, value) > 0) return "";
    return fmt::format("\"{}\" is not one of {}", value, join_with(choices, ", "));
  });
}

void CommandLine::words(const std::string& name, const std::string& type, const std::string& help,
                        Words& target) {
  last_ = chosen_->add_option(name, target, help)->type_name(type);
  if (!last_->nonpositional()) return;
  // An option takes one word each time, so that it does not swallow a positional argument.
  last_->allow_extra_args(false);
  check(refuse_empty);
}

/// By itself CLI11 reads "010" as 8, and "" as 0.
void CommandLine::only_from(std::uint64_t least, std::uint64_t most) {
  check([least, most](std::string& value) -> std::string {
    const std::string_view digits = trim(value);
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    if (error != std::errc{} || end != digits.end() || number < least || number > most) {
      return fmt::format("\"{}\" is not a whole number from {} to {}", value, least, most);
    }
    value = std::to_string(number);
    return "";
  });
}

void CommandLine::required() { last_->required(); }
void CommandLine::hidden() { last_->group(""); }

/// CLI11 runs the latest of these first.
void CommandLine::check(const std::function<std::string(std::string&)>& fault_of) {
  last_->transform(CLI::Validator(fault_of, ""));
}

void CommandLine::read() try {
  program_->set_version_flag("--version", program_->get_name() + " " TTT_VERSION,
                             "Print the version and exit");
  program_->parse(Words(words_.rbegin(), words_.rend()));  // CLI11 takes them last first.
} catch (const CLI::Success&) {
  throw;
} catch (const CLI::ParseError& error) {
  throw std::invalid_argument(error.what());
}

std::string CommandLine::help() const { return program_->help(); }

ExitStatus CommandLine::run(const std::function<ExitStatus()>& program) try {
  return program();
} catch (const CLI::Success& help) {
  program_->exit(help);
  return exit_done;
} catch (const std::invalid_argument& mistake) {
  const std::string& name = program_->get_name();
  std::cerr << fmt::format("{}: {}\nTry \"{} --help\".\n", name, printable(mistake.what()),
                           chosen_ == program_.get() ? name : name + " " + chosen_->get_name());
  return exit_wrong_usage;
}

}  // namespace ttt
