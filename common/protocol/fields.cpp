#include "common/protocol/fields.hpp"

#include <fmt/format.h>

#include <utility>

#include "common/game/typing.hpp"
#include "common/protocol/codec.hpp"
#include "common/text/unicode.hpp"

namespace ttt::protocol {

Fields Fields::within(std::string_view key) const {
  const auto found = object_.find(key);
  if (found == object_.end()) reject(key, "is missing");
  if (!found->is_object()) reject(key, "must be an object");
  return Fields(*found);
}

std::optional<int> Fields::seconds(std::string_view key, int most) const {
  const auto value = optional<std::int64_t>(key);
  if (!value) return std::nullopt;
  if (*value < 1 || *value > most) reject(key, fmt::format("must be from 1 to {} seconds", most));
  return static_cast<int>(*value);
}

std::optional<std::string> Fields::word(std::string_view key) const {
  const auto value = optional<std::string>(key);
  return value ? std::optional(lowercase(trim(*value))) : std::nullopt;
}

std::optional<std::string> Fields::text(std::string_view key, std::size_t max_characters) const {
  const auto value = optional<std::string>(key);
  if (!value) return std::nullopt;
  const std::string_view trimmed = trim_spaces(*value);
  if (const auto fault = text_fault(trimmed, max_characters)) reject(key, *fault);
  return std::string(trimmed);
}

std::optional<std::string> Fields::nonempty_text(std::string_view key,
                                                 std::size_t max_characters) const {
  auto value = text(key, max_characters);
  if (value && value->empty()) reject(key, "is empty");
  return value;
}

void Fields::reject(std::string_view key, std::string_view fault) {
  throw Malformed(fmt::format("the field \"{}\" {}", key, fault));
}

void Fields::read(std::string_view key, const JsonIn& json, std::string& text) {
  if (!json.is_string()) reject(key, "must be a string, in double quotes");
  json.get_to(text);
}

void Fields::read(std::string_view key, const JsonIn& json, bool& flag) {
  if (!json.is_boolean()) reject(key, "must be true or false");
  json.get_to(flag);
}

void Fields::read(std::string_view key, const JsonIn& json, std::int64_t& number) {
  const bool too_large =
      json.is_number_unsigned() && !std::in_range<std::int64_t>(json.get<std::uint64_t>());
  if (!json.is_number_integer() || too_large) reject(key, "must be an integer, of 64 bits at most");
  json.get_to(number);
}

void Fields::read(std::string_view key, const JsonIn& json, Mark& mark) {
  const std::string name = json.is_string() ? uppercase(trim(json.get<std::string>())) : "";
  if (name != name_of(Mark::X) && name != name_of(Mark::O)) reject(key, R"(must be "X" or "O")");
  mark = static_cast<Mark>(name.front());
}

void Fields::read(std::string_view key, const JsonIn& json, Status& status) {
  const auto named = json.is_string() ? status_named(json.get<std::string>()) : std::nullopt;
  if (!named) reject(key, "must be waiting, playing, over or closed");
  status = *named;
}

}  // namespace ttt::protocol
