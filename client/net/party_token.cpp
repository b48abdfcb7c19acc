#include "client/net/party_token.hpp"

#include <algorithm>
#include <system_error>

#include "client/net/server_key.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

// After the heading, a line each: the server's identity, the party, the name, the token, and any
// names that its owner has taken since.
constexpr std::string_view player_heading = "ttt party player 1";
constexpr std::ptrdiff_t token_line = 3;

bool has_name(const std::vector<std::string>& lines, const std::string& name) {
  return lines[2] == name_key(name) ||
         std::count(lines.begin() + token_line + 1, lines.end(), name_key(name)) > 0;
}

}  // namespace

PartyToken::PartyToken(const Owner& owner)
    : file_(party_folder()),
      lines_{owner.server, name_key(owner.party), name_key(owner.name), random_token()} {
  save();
}

std::optional<PartyToken> PartyToken::claim(const Owner& owner) {
  for (const SavedText& saved : read_saved(party_folder(), player_heading)) {
    const std::vector<std::string>& lines = saved.lines;
    if (std::ssize(lines) <= token_line || !is_same_server(lines[0], owner.server) ||
        lines[1] != name_key(owner.party) || !has_name(lines, owner.name)) {
      remove_if_forgotten(saved);
    } else if (auto file = SavedFile::claim(saved.path)) {
      return PartyToken(std::move(*file), lines);
    }
  }
  return std::nullopt;
}

const std::string& PartyToken::value() const { return lines_[token_line]; }

void PartyToken::add_name(const std::string& name) {
  if (has_name(lines_, name)) return;
  lines_.push_back(name_key(name));
  save();
}

void PartyToken::discard() const {
  if (file_) file_->remove();
}

void PartyToken::save() try {
  if (file_) file_->write(player_heading, lines_);
} catch (const std::system_error&) {
  file_.reset();
}

}  // namespace ttt::client
