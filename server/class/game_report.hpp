// A class's games as the arena's viewer takes them: see client/arena/report/data.js.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "server/class/class_store.hpp"

namespace ttt::server {

struct GameReport {
  /// The one bot whose notes and errors may be shown.
  struct Own {
    BotId bot = 0;
    std::string file;
    std::string warnings;
  };

  protocol::work::Rules rules;
  std::vector<NumberedGame> games;
  std::function<std::string(BotId)> name_of_bot;
  std::optional<Own> own;
};

void fields(protocol::Writer& field, const GameReport& report);

}  // namespace ttt::server
