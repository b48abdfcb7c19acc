// A state is written for every move, and building a JSON tree for it would cost more than all the
// rest of the move, so responses are appended straight to their line.
#include <fmt/format.h>

#include <algorithm>
#include <concepts>

#include "common/protocol/codec.hpp"
#include "common/text/sentences.hpp"

namespace ttt::protocol {
namespace {

class Writer {
 public:
  std::string finish() && {
    put('\n');
    line_.resize(size_);
    return std::move(line_);
  }

  void write(const Refusal& refusal) {
    open_message("error");
    field("code", refusal.code);
    field("text", refusal.text);
    close('}');
  }

  void write(const Welcome& welcome) {
    open_message(Welcome::type);
    field("protocol", welcome.protocol);
    field("name", welcome.name);
    field("server_id", welcome.server_id);
    close('}');
  }

  void write(const Joined& joined) {
    open_message(Joined::type);
    field("room", joined.room);
    field("mark", joined.mark);
    field("token", joined.token);
    close('}');
  }

  void write(const Pong& /*pong*/) {
    open_message(Pong::type);
    close('}');
  }

  void write(const Chat& chat) {
    open_message(Chat::type);
    field("name", chat.name);
    field("mark", chat.mark);
    field("text", chat.text);
    close('}');
  }

  void write(const RoomList& list) {
    open_message(RoomList::type);
    field("rooms", list.rooms);
    field("more", list.more);
    close('}');
  }

  void write(const GameList& list) {
    open_message(GameList::type);
    field("games", list.games);
    field("more", list.more);
    close('}');
  }

  void write(const State& state) {
    open_message(State::type);
    field("room", state.room);
    field("variant", state.settings.variant);
    field("first", name_of(state.settings.first));
    if (state.settings.is_private) field("private", true);
    if (state.settings.clock) field("clock", *state.settings.clock);
    if (state.clock_ms) field("clock_ms", *state.clock_ms);
    field("game", state.game);
    field("ply", state.ply);
    field("status", name_of(state.status));
    field("players", state.players);
    field("board", state.board);
    field("last", state.last);
    field("turn", state.turn);
    field("legal", state.legal);
    field("again", marks_in(state.again));
    field("rendering", state.rendering);
    field("result", state.result);
    key("score");
    write(state.score, state.result.has_value());
    close('}');
  }

  void write(const GameRecord& game) {
    put('{');
    field("id", game.id);
    field("variant", game.variant);
    field("players", game.players);
    field("first", game.first);
    field("moves", game.moves);
    field("result", game.result);
    field("ended", game.ended);
    close('}');
  }

 private:
  void write(const RoomSummary& room) {
    put('{');
    field("room", room.room);
    field("variant", room.variant);
    field("status", name_of(room.status));
    field("players", room.players);
    if (room.quick) field("quick", true);
    if (room.away) field("away", true);
    close('}');
  }

  void write(const Occupant& occupant) {
    put('{');
    field("name", occupant.name);
    field("online", occupant.online);
    if (occupant.forfeit_ms) field("forfeit_ms", *occupant.forfeit_ms);
    close('}');
  }

  void write(const Result& result) {
    put('{');
    field("winner", result.winner);
    field("reason", result.reason);
    field("line", result.line);
    field("text", result_text(result));
    close('}');
  }

  void write(const Score& score, bool with_text) {
    put('{');
    field("X", score.wins.x);
    field("O", score.wins.o);
    field("draws", score.draws);
    if (with_text) field("text", scoreboard(score));
    close('}');
  }

  static std::vector<Mark> marks_in(const ByMark<bool>& flags) {
    std::vector<Mark> marks;
    for (const Mark mark : both_marks) {
      if (flags[mark]) marks.push_back(mark);
    }
    return marks;
  }

  // JSON's own types.

  void write(std::string_view text) {
    constexpr std::size_t longest_escape = 6;
    char* out = room_for(longest_escape * text.size() + 2);
    *out++ = '"';
    for (const char c : text) {
      if (c == '"' || c == '\\' || c == '\n') {
        *out++ = '\\';
        *out++ = c == '\n' ? 'n' : c;
      } else if (static_cast<unsigned char>(c) < ' ') {
        out = fmt::format_to(out, "\\u{:04x}", static_cast<int>(c));
      } else {
        *out++ = c;
      }
    }
    *out++ = '"';
    size_ = static_cast<std::size_t>(out - line_.data());
  }

  void write(Mark mark) { write(name_of(mark)); }
  void write(bool flag) { put(flag ? "true" : "false"); }
  void write(std::signed_integral auto number) { put(fmt::format_int(number).c_str()); }

  template <typename T>
  void write(const std::optional<T>& value) {
    if (value) {
      write(*value);
    } else {
      put("null");
    }
  }

  template <typename T>
  void write(const std::vector<T>& items) {
    put('[');
    for (const T& item : items) {
      write(item);
      put(',');
    }
    close(']');
  }

  template <typename T>
  void write(const ByMark<T>& values) {
    put('{');
    for (const Mark mark : both_marks) field(name_of(mark), values[mark]);
    close('}');
  }

  void open_message(std::string_view type) {
    put('{');
    field("type", type);
  }

  void key(std::string_view name) {
    char* out = room_for(name.size() + 3);
    *out++ = '"';
    std::ranges::copy(std::string_view("\":"), std::ranges::copy(name, out).out);
    size_ += name.size() + 3;
  }

  void field(std::string_view name, const auto& value) {
    key(name);
    write(value);
    put(',');
  }

  /// Every field and item is followed by a comma, which the last one gives back.
  void close(char bracket) {
    if (line_[size_ - 1] == ',') --size_;
    put(bracket);
  }

  // Appending to a std::string takes a call for each piece; this compiles to a few moves.
  void put(char c) {
    *room_for(1) = c;
    ++size_;
  }

  void put(std::string_view text) {
    std::ranges::copy(text, room_for(text.size()));
    size_ += text.size();
  }

  char* room_for(std::size_t count) {
    if (count > line_.size() - size_) grow(count);
    return line_.data() + size_;
  }

  [[gnu::noinline]] void grow(std::size_t count) { line_.resize(2 * (size_ + count)); }

  std::string line_ = std::string(1000, ' ');  ///< Room for a classic state.
  std::size_t size_ = 0;
};

std::string encode(const auto& message) {
  Writer writer;
  writer.write(message);
  return std::move(writer).finish();
}

}  // namespace

std::string encode_response(const Response& response) {
  return std::visit([](const auto& message) { return encode(message); }, response);
}

std::string encode_state(const State& state) { return encode(state); }
std::string encode_game(const GameRecord& game) { return encode(game); }

}  // namespace ttt::protocol
