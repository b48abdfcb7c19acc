#pragma once

#include <memory>
#include <string>

#include "client/arena/bot.hpp"

namespace ttt::test {

/// A line of sh that is ready to play, in a sandbox with none of the user's files.
inline client::Bot typed_bot(const std::string& name, const std::string& line) {
  return {
      .name = name,
      .typed = line,
      .command = std::make_shared<const client::Command>(client::Command{{"/bin/sh", "-c", line}})};
}

}  // namespace ttt::test
