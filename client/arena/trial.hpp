// Making a program ready to play: for a hand-in, by trying which of its files answers a turn.
#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "client/arena/bot.hpp"

namespace ttt::client {

/// What every program of a run gets.
struct Provisions {
  Limits limits;
  std::vector<std::string> shared;  ///< The paths of `--with`.
  bool codingame = false;           ///< It need not flush, and JavaScript has `readline`.
};

struct Preparation {
  std::optional<std::string> missing_tool;  ///< For want of which it cannot play on this machine.
  bool answers = false;                     ///< It answered a trial turn.
  std::vector<std::string> notes;           ///< Printable sentences.
};

/// Gives a program its command, or else its compile error. A hand-in also gets the files and
/// folders `beside` it.
Preparation prepare_bot(Bot& bot, const FilePaths& beside, const Provisions& provisions,
                        const Conditions& conditions, const std::stop_token& stop);

}  // namespace ttt::client
