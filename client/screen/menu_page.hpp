#pragma once

#include <functional>
#include <string>

#include "client/play/interface.hpp"
#include "client/screen/page.hpp"

namespace ttt::client::screen {

/// A menu on the full screen. It is done once the person has chosen something, or gone back.
class MenuPage final : public Page {
 public:
  MenuPage(MenuSource source, Visit& visit) : source_(std::move(source)), visit_(visit) {}

  std::optional<Time> update(Time now) override;
  void draw(Canvas& canvas) override;
  void press(const Key& key) override;
  bool is_done() const override { return done_; }

  /// What was chosen; empty for going back.
  const std::function<void()>& action() const { return action_; }

 private:
  const Item* find(std::string_view id) const;
  const Item* selected() const { return find(visit_.selected.value_or("")); }
  void click(const std::string& target);
  void choose(const Item* item);
  void move(int lines);
  void step(int items);
  void step_sideways(int direction);

  MenuSource source_;
  Visit& visit_;
  Menu menu_;
  int scrolled_ = 0;  ///< Rows hidden above the window.
  std::function<void()> action_;
  bool done_ = false;
};

/// Asks for a line of text.
class PromptPage final : public Page {
 public:
  explicit PromptPage(Prompt prompt) : prompt_(std::move(prompt)), line_(prompt_.suggestion) {}

  std::optional<Time> update(Time /*now*/) override { return std::nullopt; }
  void draw(Canvas& canvas) override;
  void press(const Key& key) override;
  bool is_done() const override { return done_; }

  /// Nothing if the person went back.
  const std::optional<std::string>& answer() const { return answer_; }

 private:
  Prompt prompt_;
  LineEditor line_;
  std::string fault_;
  std::optional<std::string> answer_;
  bool done_ = false;
};

}  // namespace ttt::client::screen
