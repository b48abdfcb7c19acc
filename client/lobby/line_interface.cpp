#include "client/lobby/line_interface.hpp"

#include <fmt/format.h>

#include <iostream>

#include "client/lobby/menu_lines.hpp"
#include "client/plain/plain.hpp"
#include "client/plain/replay_lines.hpp"
#include "common/game/typing.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::lobby {
namespace {

bool goes_back(const std::string& line) {
  const std::string word = lowercase(line);
  return word == "q" || word == "quit" || word == "exit" || word == "back";
}

std::string prompt_of(const Menu& menu) {
  return fmt::format("Choose a number or a letter (Enter {}, q {}): ",
                     menu.on_enter.empty() ? "lists them again" : "starts",
                     menu.is_home ? "quits" : "goes back");
}

}  // namespace

std::function<void()> LineInterface::choose(const MenuSource& source, Visit& visit) {
  if (!visit.failure.empty()) std::cerr << visit.failure << '\n';
  if (!visit.news.empty()) print(visit.news + '\n');
  if (input_.has_ended()) return {};

  Menu menu = loaded(source);
  if (menu.skip_to) return menu.skip_to;

  MenuLines lines;
  print('\n' + lines.list(menu) + prompt_of(menu));
  while (true) {
    const auto line = take_line();
    if (line ? goes_back(*line) : input_.has_ended()) return {};
    const Item* item = line ? lines.find(menu, *line) : nullptr;
    if (item && item->action) return item->action;

    if (item) change(*item->setting);
    if (!line) wait(menu.refresh_at, true);
    menu = source(Clock::now());
    if (item || (line && line->empty())) {
      print('\n' + lines.list(menu) + prompt_of(menu));
    } else if (line) {
      std::cerr << "That is not in the list, or it has gone.\n";
      print(lines.changes(menu) + prompt_of(menu));
    } else if (const std::string changes = lines.changes(menu); !changes.empty()) {
      print('\n' + changes + prompt_of(menu));
    }
  }
}

std::optional<std::string> LineInterface::ask(const Question& question) {
  const std::string usual =
      question.suggestion.empty() ? "" : fmt::format(" (Enter for {})", question.suggestion);
  while (const auto line = await_line(question.text + usual + "\n> ")) {
    std::string answer(line->empty() ? question.suggestion : trim_spaces(*line));
    const auto fault = question.fault_of(answer);
    if (!fault) return answer;
    if (answer.empty()) break;
    std::cerr << printable(*fault) << '\n';
  }
  return std::nullopt;
}

void LineInterface::replay(std::span<const protocol::GameRecord> games, std::size_t index) {
  Replay replay(games[index], style_);
  plain::review_thoroughly(loop_, input_, replay);
  plain::print_replay(loop_, replay, {.style = style_});
}

std::optional<std::size_t> LineInterface::pick(const std::string& heading,
                                               const std::vector<std::string>& choices,
                                               std::size_t usual) {
  std::string text = heading + '\n';
  for (std::size_t i = 0; i < choices.size(); ++i) {
    text += fmt::format("  {}. {}\n", i + 1, choices[i]);
  }
  print(text);
  while (true) {
    const auto line =
        await_line(fmt::format("Choose 1-{} (Enter for {}): ", choices.size(), usual + 1));
    if (!line || goes_back(*line)) return std::nullopt;
    if (line->empty()) return usual;
    const int number = parse_int(*line).value_or(0);
    if (number >= 1 && number <= std::ssize(choices)) return static_cast<std::size_t>(number - 1);
    std::cerr << "Type one of the numbers in the list, or quit.\n";
  }
}

/// A script's answer must not be read before the list that it answers is there.
Menu LineInterface::loaded(const MenuSource& source) {
  while (true) {
    Menu menu = source(Clock::now());
    if (!menu.is_loading || menu.skip_to) return menu;
    wait(menu.refresh_at, false);
  }
}

/// Once nobody reads the output, there is no reason to go on.
void LineInterface::print(const std::string& text) {
  plain::print(loop_, {{.text = printable_lines(text)}});
  if (!std::cout) throw Interrupted();
}

void LineInterface::wait(std::optional<Time> deadline, bool for_input) {
  if (!loop_.is_interrupted()) {
    loop_.wait({.readable = for_input ? input_.descriptor() : -1, .deadline = deadline});
  }
  if (loop_.is_interrupted()) throw Interrupted();
}

/// A script's lines are echoed, as a terminal would echo a person's.
std::optional<std::string> LineInterface::take_line() {
  auto line = input_.next();
  if (line ? !input_.is_terminal() : input_.has_ended()) print(line.value_or("") + '\n');
  return line;
}

std::optional<std::string> LineInterface::await_line(const std::string& prompt) {
  print(prompt);
  auto line = take_line();
  for (; !line && !input_.has_ended(); line = take_line()) wait(std::nullopt, true);
  return line;
}

void LineInterface::change(Setting& setting) {
  std::vector<std::string> choices;
  choices.reserve(setting.options.size());
  for (const Setting::Option& option : setting.options) {
    choices.push_back(option.name + ": " + option.meaning);
  }
  setting.chosen = pick(setting.label + ":", choices, setting.chosen).value_or(setting.chosen);
}

}  // namespace ttt::client::lobby
