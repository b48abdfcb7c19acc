// What is asked before a match.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "client/lobby/visitor.hpp"

namespace ttt::client::lobby {

enum class Form : std::uint8_t { table, computer, two_here };

/// Asks for the rules of a match, with the usual ones filled in, and then starts it.
void set_up_match(Visitor& visitor, const std::string& title, Form form,
                  const std::function<std::string(protocol::Join)>& start);

/// The variants to choose from, in the order of `all_variants`.
Setting variant_setting();

/// Asks for the name of a player or of a room.
std::optional<std::string> ask_name(Visitor& visitor, const std::string& title,
                                    const std::string& text, const std::string& suggestion = "");

}  // namespace ttt::client::lobby
