#include "client/lobby/menu.hpp"

namespace ttt::client::lobby {

std::vector<const Item*> Menu::choices() const {
  std::vector<const Item*> all;
  for (const Section& section : sections) {
    for (const Item& item : section.items) {
      if (item.can_be_chosen()) all.push_back(&item);
    }
  }
  for (const Item& button : buttons) all.push_back(&button);
  return all;
}

}  // namespace ttt::client::lobby
