#include "client/screen/screen_interface.hpp"

#include "client/screen/menu_page.hpp"
#include "client/screen/replay_page.hpp"

namespace ttt::client::screen {

std::function<void()> ScreenInterface::choose(const lobby::MenuSource& source,
                                              lobby::Visit& visit) {
  MenuPage page(source, visit);
  run(page);
  return page.action();
}

std::optional<std::string> ScreenInterface::ask(const lobby::Question& question) {
  QuestionPage page(question);
  run(page);
  return page.answer();
}

void ScreenInterface::replay(std::span<const protocol::GameRecord> games, std::size_t index) {
  ReplayPage page(loop_, games, replays_, index);
  run(page);
}

void ScreenInterface::run(Page& page) {
  if (!screen_) screen_.emplace(loop_);
  if (!screen_->run(page)) throw Interrupted();
}

}  // namespace ttt::client::screen
