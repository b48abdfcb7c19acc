#include "client/screen/keys.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "common/game/typing.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

using namespace std::chrono_literals;

constexpr char esc = '\x1B';

/// More unread bytes than this are no sequence, and are dropped.
constexpr std::size_t max_sequence_bytes = 4096;

/// The first bytes of the input, and the key that they stand for, if any.
struct Token {
  std::size_t length = 0;  ///< 0 if more bytes must come first.
  std::optional<Key> key;
};

using KeyName = std::pair<std::string_view, Key::Kind>;

/// Control characters, and Alt with a key, as shells use them.
constexpr auto short_keys = std::to_array<KeyName>({
    {"\r", Key::Kind::enter},
    {"\n", Key::Kind::enter},
    {"\t", Key::Kind::tab},
    {"\x7F", Key::Kind::backspace},
    {"\b", Key::Kind::backspace},
    {"\x01", Key::Kind::home},
    {"\x02", Key::Kind::left},
    {"\x04", Key::Kind::end_of_input},
    {"\x05", Key::Kind::end},
    {"\x06", Key::Kind::right},
    {"\x07", Key::Kind::give},
    {"\x0B", Key::Kind::erase_to_end},
    {"\x0C", Key::Kind::repaint},
    {"\x15", Key::Kind::erase_to_start},
    {"\x17", Key::Kind::erase_word},
    {"\033\x7F", Key::Kind::erase_word},
    {"\033b", Key::Kind::word_left},
    {"\033f", Key::Kind::word_right},
});

/// What follows `ESC [` or `ESC O`, in xterm, rxvt, tmux and the Linux console.
constexpr auto sequence_keys = std::to_array<KeyName>({
    {"A", Key::Kind::up},
    {"B", Key::Kind::down},
    {"C", Key::Kind::right},
    {"D", Key::Kind::left},
    {"H", Key::Kind::home},
    {"1~", Key::Kind::home},
    {"7~", Key::Kind::home},
    {"F", Key::Kind::end},
    {"4~", Key::Kind::end},
    {"8~", Key::Kind::end},
    {"3~", Key::Kind::erase_next},
    {"5~", Key::Kind::page_up},
    {"6~", Key::Kind::page_down},
    {"Z", Key::Kind::back_tab},
    {"1;5D", Key::Kind::word_left},
    {"1;5C", Key::Kind::word_right},
    {"1;3D", Key::Kind::word_left},
    {"1;3C", Key::Kind::word_right},
});

template <std::size_t Count>
std::optional<Key> key_named(const std::array<KeyName, Count>& keys, std::string_view name) {
  const auto found = std::ranges::find(keys, name, &KeyName::first);
  return found == keys.end() ? std::nullopt : std::optional(Key{found->second});
}

/// Columns and rows count from 1. A release, a drag and the other buttons mean nothing here.
std::optional<Key> mouse_key(int button, int column, int row) {
  constexpr int modifiers = 4 | 8 | 16;
  switch (button & ~modifiers) {
    case 0: return Key{.kind = Key::Kind::click, .at = {.x = column - 1, .y = row - 1}};
    case 64: return Key{Key::Kind::wheel_up};
    case 65: return Key{Key::Kind::wheel_down};
    default: return std::nullopt;
  }
}

/// "<0;12;5M" is a press, and the same with "m" is its release.
std::optional<Key> sgr_mouse_key(std::string_view report) {
  std::string numbers(report.substr(1, report.size() - 2));
  std::ranges::replace(numbers, ';', ' ');
  const auto words = split_words(numbers);
  if (!report.ends_with('M') || words.size() != 3) return std::nullopt;
  const auto number = [&](std::size_t i) { return parse_int(words[i]).value_or(-1); };
  return mouse_key(number(0), number(1), number(2));
}

/// Old terminals send `ESC [ M` and a byte for each number. They report every column past 222 as
/// 223 or as nonsense, so such a click is dropped.
Token x10_mouse_token(std::string_view bytes) {
  if (bytes.size() < 6) return {};
  const auto number = [&](std::size_t i) { return static_cast<unsigned char>(bytes[i]) - ' '; };
  const bool is_exact = std::max(number(4), number(5)) < 223;
  return {6, is_exact ? mouse_key(number(3), number(4), number(5)) : std::nullopt};
}

/// The keypad in application mode sends `ESC O`, and then its character plus 64.
std::optional<Key> keypad_key(char last) {
  if (last == 'M') return Key{Key::Kind::enter};
  if (last < 'j' || last > 'y') return std::nullopt;
  return Key{.text = std::string(1, static_cast<char>(last - 64))};
}

/// `ESC [` or `ESC O`, any parameters, and a final byte.
Token sequence_token(std::string_view bytes) {
  if (bytes.starts_with("\033[M")) return x10_mouse_token(bytes);
  // The Linux console's function keys have a second bracket, and some of rxvt's end in a dollar.
  std::size_t last = bytes.starts_with("\033[[") ? 3 : 2;
  while (last < bytes.size() && bytes[last] >= ' ' && bytes[last] < '@' && bytes[last] != '$') {
    ++last;
  }
  if (last == bytes.size()) return {};
  if (bytes[last] < ' ' || bytes[last] > '~') return {last};  // It was cut short by another key.

  const std::string_view name = bytes.substr(2, last - 1);
  if (name.starts_with('<')) return {last + 1, sgr_mouse_key(name)};
  const auto key = key_named(sequence_keys, name);
  return {last + 1, key || bytes[1] != 'O' ? key : keypad_key(bytes[last])};
}

/// A terminal's answer to some earlier program, which runs to a bell or to `ESC \`.
Token answer_token(std::string_view bytes) {
  const auto stop = bytes.find_first_of("\a\033", 2);
  if (stop == std::string_view::npos) return {};
  return {bytes[stop] == esc ? stop : stop + 1};
}

Token character_token(std::string_view bytes) {
  const auto is_continuation = [](char byte) { return (byte & 0xC0) == 0x80; };
  const int wanted = std::countl_one(static_cast<unsigned char>(bytes.front()));
  std::size_t length = 1;
  for (; std::cmp_less(length, wanted); ++length) {
    if (length == bytes.size()) return {};
    if (!is_continuation(bytes[length])) break;
  }
  const std::string text(bytes.substr(0, length));
  return {length, printable(text) == text ? Key{.text = text} : key_named(short_keys, text)};
}

Token first_token(std::string_view bytes) {
  if (bytes.front() != esc) return character_token(bytes);
  if (bytes.size() == 1) return {};
  if (bytes[1] == '[' || bytes[1] == 'O') return sequence_token(bytes);
  if (std::string_view("]P_^").find(bytes[1]) != std::string_view::npos) return answer_token(bytes);
  if (bytes[1] == esc) {  // Some terminals send Alt and an arrow as Esc and the arrow.
    const bool is_alt = bytes.substr(2).starts_with('[') || bytes.substr(2).starts_with('O');
    return {1, is_alt ? std::nullopt : std::optional(Key{Key::Kind::escape})};
  }
  const std::size_t length = character_token(bytes.substr(1)).length;
  if (length == 0) return {};
  return {length + 1, key_named(short_keys, bytes.substr(0, length + 1))};
}

}  // namespace

bool Key::is(char letter) const { return lowercase(text) == std::string(1, letter); }

std::vector<Key> KeyReader::read(std::string_view bytes, Time now) {
  std::vector<Key> keys;
  if (bytes.empty()) {
    if (unread_.empty() || now < *deadline()) return keys;
    if (unread_.size() == 1 && unread_.front() == esc) keys.push_back({Key::Kind::escape});
    unread_.clear();
    return keys;
  }
  last_byte_ = now;
  unread_ += bytes;
  std::string_view rest = unread_;
  while (!rest.empty()) {
    const Token token = first_token(rest);
    if (token.length == 0) break;
    const bool ends_crlf =
        std::exchange(after_return_, rest.front() == '\r') && rest.front() == '\n';
    if (token.key && !ends_crlf) keys.push_back(*token.key);
    rest.remove_prefix(token.length);
  }
  unread_ = rest.size() > max_sequence_bytes ? "" : std::string(rest);
  return keys;
}

std::optional<Time> KeyReader::deadline() const {
  if (unread_.empty()) return std::nullopt;
  return last_byte_ + (unread_.size() == 1 && unread_.front() == esc ? 100ms : 500ms);
}

}  // namespace ttt::client::screen
