// A place outside a match, as data. The full screen and plain mode both show these.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/text/unicode.hpp"

namespace ttt::client::lobby {

using Time = std::chrono::steady_clock::time_point;

/// One question of a form, and its answer so far.
struct Setting {
  struct Option {
    std::string name;
    std::string meaning;
  };

  std::string label;
  std::vector<Option> options;
  std::size_t chosen = 0;
};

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
  std::vector<Section> sections;
  std::vector<Item> buttons;
  std::string on_enter;  ///< In a form, the id of the button that Enter presses.
  bool is_home = false;

  bool is_loading = false;
  std::string trouble;             ///< Why it could not be loaded, or is out of date.
  std::optional<Time> refresh_at;  ///< When to ask for it again, if nothing else happens first.
  std::function<void()> skip_to;   ///< Set when there is only one way on, which is taken unasked.

  /// What can be chosen, in reading order.
  std::vector<const Item*> choices() const;
};

/// Gives a menu as it is now. It is called again whenever anything has happened.
using MenuSource = std::function<Menu(Time now)>;

/// What a menu remembers while the person is away in a match or another menu.
struct Visit {
  std::optional<std::string> selected;
  std::string failure;  ///< Why the last choice came to nothing.
  std::string news;     ///< How it went, if it did not fail.
};

/// A question whose answer is typed.
struct Question {
  std::string title;
  std::string text;
  std::string suggestion;

  /// Why an answer will not do, or nothing if it will.
  std::function<std::optional<std::string>(const std::string&)> fault_of;
};

}  // namespace ttt::client::lobby
