// The places outside a match as data, and the interface that shows them and matches alike.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/play/replay.hpp"
#include "client/play/session.hpp"
#include "client/system/loop.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {

/// One question of a form, and its answer so far.
struct Setting {
  struct Option {
    std::string name;
    std::string meaning;
    std::optional<int> number;  ///< What the name stands for, if that is a number.
  };

  std::string label;
  std::vector<Option> options;
  std::size_t chosen = 0;

  const Option& choice() const { return options[chosen]; }
};

/// The key of a choice that must not be made by a slip while typing. It is Ctrl-G on the full
/// screen, and the word "give" in plain mode.
inline constexpr char give_key = '\a';

/// A line or a button. It can be chosen if it has an action or a setting.
struct Item {
  std::string id;  ///< Stays the same while the menu around it changes.
  Row cells;
  char key = 0;  ///< The letter that chooses it, if any.
  std::function<void()> action;
  Setting* setting = nullptr;

  bool can_be_chosen() const { return action || setting; }
};

struct Section {
  std::string heading;
  Row columns;
  std::string alignment;  ///< An `l` or an `r` for each of the first columns.
  std::vector<Item> items;
  std::string if_empty;
};

struct Menu {
  std::string title;
  std::string note;
  std::string notice;  ///< Stands out above the note. Plain mode tells each of the three apart.
  std::string small_print;  ///< Below the note.
  std::vector<Section> sections;
  std::vector<Item> buttons;
  std::string on_enter;  ///< In a form, the id of the button that Enter presses.
  bool is_home = false;
  std::vector<std::string> ways_in;  ///< Lines to copy, above the rest.
  std::string code;                  ///< A link to show as a QR code, where there is room.

  /// It outlasts the end of a script, and reads none of its lines while there is nothing to choose.
  bool runs_by_itself = false;

  bool is_loading = false;
  std::string trouble;             ///< Why it could not be loaded, or is out of date.
  std::optional<Time> refresh_at;  ///< When to ask for it again, if nothing else happens first.
  std::function<void()> skip_to;   ///< Set when there is only one way on, which is taken unasked.

  void refresh_by(std::optional<Time> time) {
    if (time && (!refresh_at || time < refresh_at)) refresh_at = time;
  }

  /// What can be chosen, in reading order.
  std::vector<const Item*> choices() const {
    std::vector<const Item*> all;
    for (const Section& section : sections) {
      for (const Item& item : section.items) {
        if (item.can_be_chosen()) all.push_back(&item);
      }
    }
    for (const Item& button : buttons) all.push_back(&button);
    return all;
  }
};

/// Gives a menu as it is now. It is called again whenever anything has happened.
using MenuSource = std::function<Menu()>;

/// What a menu remembers while the person is away in a match or another menu.
struct Visit {
  std::optional<std::string> selected;
  std::string failure;  ///< Why the last choice came to nothing.
  std::string news;     ///< How it went, if it did not fail.
};

/// Asks for a line of text.
struct Prompt {
  std::string title;
  std::string text;
  std::string suggestion;

  /// Why an answer will not do, or nothing if it will.
  std::function<std::optional<std::string>(const std::string&)> fault_of;
};

/// The full screen, or plain lines. The first three throw Interrupted if a signal ends the program.
class Interface {
 public:
  virtual ~Interface() = default;

  /// Keeps the menu current until something is chosen, and gives its action: empty for going back.
  virtual std::function<void()> choose(const MenuSource& source, Visit& visit) = 0;

  /// Gives nothing if the person goes back.
  virtual std::optional<std::string> ask(const Prompt& prompt) = 0;

  /// Replays one of the games.
  virtual void replay(std::span<const protocol::GameRecord> games, std::size_t index,
                      const ReplayOptions& options) = 0;

  /// Runs until the session ends, or until a signal or a vanished terminal leaves it as it stands.
  virtual void play(Session& session) = 0;
};

}  // namespace ttt::client
