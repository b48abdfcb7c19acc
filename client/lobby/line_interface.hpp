#pragma once

#include "client/lobby/visitor.hpp"
#include "client/system/line_input.hpp"
#include "common/text/render.hpp"

namespace ttt::client::lobby {

/// Menus as plain lines, for screen readers and scripts. A choice is a number or a letter. What
/// changes while a menu waits is told in further lines, and no number ever changes its meaning.
class LineInterface final : public Interface {
 public:
  LineInterface(Loop& loop, LineInput& input, Style style)
      : loop_(loop), input_(input), style_(style) {}

  std::function<void()> choose(const MenuSource& source, Visit& visit) override;
  std::optional<std::string> ask(const Question& question) override;
  void replay(std::span<const protocol::GameRecord> games, std::size_t index) override;

  /// Lists the choices and gives the index of the one picked; Enter picks `usual`. Gives nothing
  /// after `quit`, or at the end of input.
  std::optional<std::size_t> pick(const std::string& heading,
                                  const std::vector<std::string>& choices, std::size_t usual = 0);

 private:
  Menu loaded(const MenuSource& source);
  void print(const std::string& text);
  void wait(std::optional<Time> deadline, bool for_input);
  std::optional<std::string> take_line();
  std::optional<std::string> await_line(const std::string& prompt);
  void change(Setting& setting);

  Loop& loop_;
  LineInput& input_;
  Style style_;
};

}  // namespace ttt::client::lobby
