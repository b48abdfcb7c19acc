#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/plain/plain.hpp"
#include "client/screen/screen.hpp"

namespace ttt::client {

/// How things stood when the person left a table.
struct SessionEnd {
  View view;
  Seated seat;
  bool is_unfinished =
      false;  ///< Both players had come, and the match was neither closed nor given up.
};

/// The person at this keyboard, and the loop and interface that serve them. A process has one.
class Console {
 public:
  explicit Console(Style chosen_style = Style::letters, bool wants_plain = true)
      : style(chosen_style), uses_screen(!wants_plain && screen::Terminal::is_available()) {}

  Interface& interface() { return uses_screen ? static_cast<Interface&>(screen_) : lines; }
  void print(const std::string& text) { plain::print(loop, {{.text = text}}); }

  /// Shows the menu and does what is chosen, until the person goes back.
  void stay(const MenuSource& source) {
    for (Visit visit; choose(source, visit);) continue;
  }

  /// The same, but only until one choice has worked. False if the person goes back instead.
  bool choose_once(const MenuSource& source) {
    Visit visit;
    return choose(source, visit);
  }

  /// Asks for the name of a player or of a room.
  std::optional<std::string> ask_name(const std::string& title, const std::string& text,
                                      const std::string& suggestion = "");

  /// Plays at the table. Throws if the table fails.
  SessionEnd play(Table& table, Invitation invitation = {}, NameClaims* claims = nullptr);

  /// Goes by this name from now on, in later runs too.
  void take_name(const std::string& chosen);

  /// Adds to what the next menu says.
  void tell(const std::string& sentence) { news += (news.empty() ? "" : " ") + sentence; }

  /// What is printed next stays on the ordinary screen.
  void leave_screen() { screen_.give_back(); }

  /// Says something after a match, such as how long its seat is kept.
  void add_note(const std::string& note);

  const Style style;
  const bool uses_screen;
  Loop loop;
  LineInput input;
  plain::LineInterface lines{loop, input};
  std::string name;
  std::string news;  ///< How the last choice went, for the next menu to say.

  /// What has been played as Guest in this run, newest first, by the server's id. A server cannot
  /// tell one guest's games from another's.
  std::map<std::string, std::vector<protocol::GameRecord>> guest_games;

 private:
  bool choose(const MenuSource& source, Visit& visit);

  screen::Screen screen_{loop};
};

/// Goes through menus, where a signal ends the visit as quitting would.
inline void until_interrupted(const std::function<void()>& visit) try {
  visit();
} catch (const Interrupted&) {
  return;
}

/// The name that this user last chose, if they ever did.
std::optional<std::string> remembered_name();

/// The name that was typed, or else the user's.
std::string player_name(const std::optional<std::string>& typed = {});

}  // namespace ttt::client
