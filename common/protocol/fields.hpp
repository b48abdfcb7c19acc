// The one place that checks the types and limits of a message's fields.
#pragma once

#include <nlohmann/json.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/game/match.hpp"

namespace ttt::protocol {

using JsonIn = nlohmann::json;
using JsonOut = nlohmann::ordered_json;  ///< Keeps `type` first, for people who read the lines.

/// Reads the fields of a JSON object, and throws Malformed, naming the field, for one that is
/// wrong. nlohmann's own `get` is too forgiving: it takes 4.9 and `true` for integers.
class Fields {
 public:
  explicit Fields(const JsonIn& object) : object_(object) {}

  /// Nothing if the field is left out.
  template <typename T>
  std::optional<T> optional(std::string_view key) const {
    const auto found = object_.find(key);
    if (found == object_.end()) return std::nullopt;
    T value;
    read(key, *found, value);
    return value;
  }

  /// Nothing if the field is left out or null.
  template <typename T>
  std::optional<T> nullable(std::string_view key) const {
    const auto found = object_.find(key);
    return found != object_.end() && found->is_null() ? std::nullopt : optional<T>(key);
  }

  template <typename T>
  T required(std::string_view key) const {
    return present(key, optional<T>(key));
  }

  /// The fields of the object that is in this field.
  Fields within(std::string_view key) const;

  /// A whole number of seconds, from 1 to `most`.
  std::optional<int> seconds(std::string_view key, int most) const;

  /// One of a few fixed words, which may come in any letter case and with spaces around it.
  std::optional<std::string> word(std::string_view key) const;

  /// Text that other people will see, without the spaces around it.
  std::optional<std::string> text(std::string_view key, std::size_t max_characters) const;
  std::optional<std::string> nonempty_text(std::string_view key, std::size_t max_characters) const;

  template <typename T>
  static T present(std::string_view key, std::optional<T> value) {
    if (!value) reject(key, "is missing");
    return std::move(*value);
  }

  [[noreturn]] static void reject(std::string_view key, std::string_view fault);

 private:
  static void read(std::string_view key, const JsonIn& json, std::string& text);
  static void read(std::string_view key, const JsonIn& json, bool& flag);
  static void read(std::string_view key, const JsonIn& json, std::int64_t& number);
  static void read(std::string_view key, const JsonIn& json, Mark& mark);
  static void read(std::string_view key, const JsonIn& json, Status& status);

  template <typename T>
  static void read(std::string_view key, const JsonIn& json, std::vector<T>& items) {
    if (!json.is_array()) reject(key, "must be a list");
    for (const JsonIn& item : json) read(key, item, items.emplace_back());
  }

  /// Any other type is an object with a `from_json` of its own.
  template <typename T>
  static void read(std::string_view key, const JsonIn& json, T& object) {
    if (!json.is_object()) reject(key, "must be an object");
    json.get_to(object);
  }

  const JsonIn& object_;
};

/// Writes the field only if it has a value.
template <typename T>
void put(JsonOut& object, const char* key, const std::optional<T>& value) {
  if (value) object[key] = *value;
}

template <typename T>
JsonOut or_null(const std::optional<T>& value) {
  return value ? JsonOut(*value) : JsonOut();
}

}  // namespace ttt::protocol
