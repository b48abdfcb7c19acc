// The line interface, for scripts and screen readers: it only ever appends text.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "client/plain/transcript.hpp"
#include "client/play/interface.hpp"
#include "client/system/line_input.hpp"

namespace ttt::client::plain {

/// Prints the pieces in order. The loop goes on, even if nobody reads them.
void print(Loop& loop, const std::vector<Text>& pieces);

/// One menu as lines of text, from when it is first listed. It gives each item a number for good.
class MenuLines {
 public:
  /// The whole menu.
  std::string list(const Menu& menu);

  /// What has come, gone or changed since the menu was last told of; empty if nothing has.
  std::string changes(const Menu& menu);

  /// The item that this answer stands for, if it has been told of and is still there.
  const Item* find(const Menu& menu, const std::string& answer) const;

 private:
  std::string new_notes(const Menu& menu);
  std::string label_of(const Item& item);
  std::map<std::string, std::string> lines_of(const Menu& menu);

  std::map<std::string, std::string> labels_;  ///< By id.
  std::map<std::string, std::string> told_;    ///< Each item's line, by id.
  std::array<std::string, 3> notes_;
  std::string trouble_;
  int numbers_given_ = 0;
};

/// In a menu, a choice is a number or a letter. What changes while it waits is told in further
/// lines, and no number ever changes its meaning.
class LineInterface final : public Interface {
 public:
  LineInterface(Loop& loop, LineInput& input) : loop_(loop), input_(input) {}

  void play(Session& session) override;
  std::function<void()> choose(const MenuSource& source, Visit& visit) override;
  std::optional<std::string> ask(const Prompt& prompt) override;

  /// Prints each move with its board, and stops early if the output fails or a signal comes. A
  /// thorough review takes a moment, so only a game that is not one of a run gets one.
  void replay(std::span<const protocol::GameRecord> games, std::size_t index,
              const ReplayOptions& options) override;

 private:
  bool listens_in(const Session& session) const;
  void show_news(Transcript& transcript, Session& session);
  void print_and_ask(Transcript& transcript, const View& view);

  void tell_outcome(const Visit& visit);
  void tell_changes(const std::string& changes, const Menu& menu, bool after_a_miss);
  bool outlasts_input(const Menu& menu) const;
  bool listens_at(const Menu& menu) const;
  std::string prompt_of(const Menu& menu) const;
  Menu loaded(const MenuSource& source);
  void change(Setting& setting);
  void say(const std::string& text);
  void wait(std::optional<Time> deadline, bool for_input);
  std::optional<std::string> take_line();
  std::optional<std::string> await_line(const std::string& prompt);

  void print_review(const protocol::GameRecord& game, Style style);

  Loop& loop_;
  LineInput& input_;
};

}  // namespace ttt::client::plain
