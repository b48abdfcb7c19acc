#pragma once

#include <memory>
#include <string>

#include "common/game/game.hpp"

namespace ttt::classic {

std::unique_ptr<Game> start();

/// "TL"
std::string name_of(Cell cell);

}  // namespace ttt::classic
