#include "client/lobby/visitor.hpp"

#include <stdexcept>
#include <utility>

#include "common/text/unicode.hpp"

namespace ttt::client::lobby {

void Visitor::stay(const MenuSource& source) {
  Visit visit;
  while (choose(source, visit)) {
  }
}

bool Visitor::choose_once(const MenuSource& source) {
  Visit visit;
  return choose(source, visit);
}

void Visitor::play(const std::function<std::string()>& match) {
  interface.step_aside();
  news = match();
  if (loop.is_interrupted()) throw Interrupted();
}

/// A choice that fails leads back to the menu, which says why.
bool Visitor::choose(const MenuSource& source, Visit& visit) {
  while (true) {
    visit.news = std::exchange(news, "");
    const std::function<void()> action = interface.choose(source, visit);
    if (!action) return false;
    try {
      visit.failure.clear();
      action();
      return true;
    } catch (const Interrupted&) {
      throw;
    } catch (const std::runtime_error& error) {
      visit.failure = printable(error.what());
    }
  }
}

}  // namespace ttt::client::lobby
