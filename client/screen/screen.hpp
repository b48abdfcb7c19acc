#pragma once

#include <optional>

#include "client/play/interface.hpp"
#include "client/screen/page.hpp"
#include "client/screen/terminal.hpp"

namespace ttt::client::screen {

/// The full-screen interface. It takes the terminal for its first page, looks after resizing and
/// Ctrl-Z, and gives the terminal back after a match, or however else it ends.
class Screen final : public Interface {
 public:
  explicit Screen(Loop& loop) : loop_(loop) {}
  ~Screen() override { give_back(); }
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  /// The last board and the score stay on the ordinary screen.
  void play(Session& session) override;
  std::function<void()> choose(const MenuSource& source, Visit& visit) override;
  std::optional<std::string> ask(const Prompt& prompt) override;
  void replay(std::span<const protocol::GameRecord> games, std::size_t index,
              const ReplayOptions& options) override;

  /// Until the next page, so that what is printed stays.
  void give_back();

 private:
  bool run(Page& page);
  Terminal& take_over();

  Loop& loop_;
  std::optional<Terminal> terminal_;
};

}  // namespace ttt::client::screen
