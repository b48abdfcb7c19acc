// How a type lists its fields, and the writer that turns such a list into JSON.
//
// A type that travels as a JSON object has one function beside it:
//
//   void fields(auto& field, Is<Chat> auto& chat) { field("text", chat.text); ... }
//
// `field` is the Writer below, or the Reader in codec.cpp. Both take these calls:
//
//   field(key, value, rule)             must be there, unless it is a std::optional
//   field.nullable(key, optional)       is null when it has no value
//   field.defaulted(key, value, rule)   is always written, but a reader can do without it
//   field.flag(key, value)              is left out when it is false
//   field.derived(key, value)           is written for those who want it, and never read
//   field.within(key, list)             is an object, whose fields that function lists
//   field.forbid(is_wrong, why)         is no field, but a rule about several
//
// A rule is for the reader alone, and may be left out. It tidies the value, or gives its Fault.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/engine/level.hpp"
#include "common/game/match.hpp"

namespace ttt::protocol {

/// That type: const when it is written, and not when it is read.
template <typename T, typename Type>
concept Is = std::same_as<std::remove_const_t<T>, Type>;

/// A message with nothing but its type.
template <typename T>
  requires std::is_empty_v<T>
void fields(auto& /*field*/, T& /*message*/) {}

/// The type that a message is sent with. Any other object has none.
template <typename T>
constexpr std::string_view type_of = [] {
  if constexpr (requires { T::type; }) return T::type;
  return std::string_view(std::same_as<T, Refusal> ? "error" : "");
}();

constexpr auto words_for(engine::Level /*any*/) { return engine::level_names; }

/// An enum whose `words_for` lists what its values are called, in their order.
template <typename T>
concept Worded = requires(T value) { words_for(value); };

using ttt::name_of;

constexpr std::string_view name_of(Worded auto value) {
  return words_for(value).at(static_cast<std::size_t>(value));
}

/// What is wrong with a field, if anything is: a Refusal whose text is a clause, such as "is
/// empty".
using Fault = Refused;

/// Writes JSON into a buffer of its own, and builds nothing on the way. Keys are written as they
/// are. In any other text, a byte that is not UTF-8 becomes U+FFFD.
class Writer {
 public:
  std::string_view text() const { return {json_.data(), size_}; }

  std::string_view end_line() {
    append("\n");
    return text();
  }

  /// Keeps the buffer's memory, for the next text.
  void clear() { size_ = 0; }

  void operator()(std::string_view key, const auto& value, const auto&... /*rule*/) {
    write_key(key);
    write(value);
  }

  template <typename T>
  void operator()(std::string_view key, const std::optional<T>& value, const auto&... /*rule*/) {
    if (value) (*this)(key, *value);
  }

  /// A move is one field or two.
  void operator()(const Move& move) {
    if (const auto* cell = std::get_if<Cell>(&move)) {
      (*this)("row", cell->row);
      (*this)("col", cell->col);
    } else {
      (*this)("square", std::get<std::string>(move));
    }
  }

  void nullable(std::string_view key, const auto& value) {
    write_key(key);
    write(value);
  }

  void defaulted(std::string_view key, const auto& value, const auto&... /*rule*/) {
    (*this)(key, value);
  }

  void flag(std::string_view key, bool value) {
    if (value) (*this)(key, value);
  }

  void derived(std::string_view key, const auto& value) { (*this)(key, value); }

  void within(std::string_view key, const auto& list) {
    write_key(key);
    write_object(list);
  }

  static void forbid(bool /*is_wrong*/, std::string_view /*why*/) {}

  /// Writes the object whose fields `list` gives, when it is called with this writer.
  void write_object(const auto& list) {
    append("{");
    list(*this);
    append("}");
  }

  template <typename T>
  void write(const T& value) {
    if constexpr (std::same_as<T, bool>) {
      append(value ? "true" : "false");
    } else if constexpr (std::integral<T>) {
      const fmt::format_int digits(value);
      append({digits.data(), digits.size()});
    } else if constexpr (std::is_enum_v<T>) {
      write_word(name_of(value));
    } else if constexpr (std::convertible_to<T, std::string_view>) {
      write_text(value);
    } else {
      write_object([&value](Writer& field) {
        if (!type_of<T>.empty()) field("type", type_of<T>);
        fields(field, value);
      });
    }
  }

  template <typename T>
  void write(const std::optional<T>& value) {
    if (value) {
      write(*value);
    } else {
      append("null");
    }
  }

  template <typename T>
  void write(const std::vector<T>& items) {
    append("[");
    for (const T& item : items) {
      separate();
      write(item);
    }
    append("]");
  }

  /// Some of the marks, as a list of them.
  void write(const ByMark<bool>& marks) {
    append("[");
    for (const Mark mark : both_marks) {
      if (!marks[mark]) continue;
      separate();
      write(mark);
    }
    append("]");
  }

 private:
  /// No value ends with an opening bracket, so one there means that nothing has come yet.
  void separate() {
    if (const char last = json_[size_ - 1]; last != '{' && last != '[') append(",");
  }

  void write_key(std::string_view key) {
    separate();
    write_word(key);
    append(":");
  }

  /// For a word of the program's own, which needs no escapes.
  void write_word(std::string_view word) {
    char* const place = extend(word.size() + 2);
    place[0] = place[word.size() + 1] = '"';
    std::memcpy(place + 1, word.data(), word.size());
  }

  void append(std::string_view json) { std::memcpy(extend(json.size()), json.data(), json.size()); }

  /// Gives the place of that many more bytes.
  char* extend(std::size_t bytes) {
    size_ += bytes;
    if (size_ > json_.size()) grow();
    return json_.data() + size_ - bytes;
  }

  [[gnu::noinline]] void grow();
  [[gnu::noinline]] void write_text(std::string_view text);

  std::string json_;  ///< The text, and then room for more.
  std::size_t size_ = 0;
};

}  // namespace ttt::protocol
