#include "common/protocol/fields.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "common/protocol/limits.hpp"
#include "common/text/unicode.hpp"

namespace ttt::protocol {
namespace {

[[noreturn]] void reject_as_not_json(std::size_t byte) {
  throw BadJson(
      fmt::format("That line is not JSON in UTF-8 (see byte {}). Send one object on each line, "
                  R"(such as {{"type":"hello"}} or {{"type":"move","square":"TL"}}.)",
                  byte));
}

}  // namespace

/// Takes the parser's events. No request has a field with parts, so no tree is built.
class Fields::Collector final : public nlohmann::json::json_sax_t {
 public:
  explicit Collector(std::vector<Field>& fields) : fields_(fields) {}

  int deepest() const { return deepest_; }
  bool is_object() const { return is_object_; }

  bool start_object(std::size_t /*size*/) override {
    if (depth_ == 0) is_object_ = true;
    return descend();
  }
  bool start_array(std::size_t /*size*/) override { return descend(); }
  bool end_object() override { return --depth_ >= 0; }
  bool end_array() override { return --depth_ >= 0; }

  bool key(std::string& key) override {
    if (depth_ == 1) fields_.push_back({.key = key});
    return true;
  }

  bool boolean(bool value) override { return keep(value); }
  bool string(std::string& value) override { return keep(value); }
  bool number_integer(std::int64_t value) override { return keep(value); }
  bool number_unsigned(std::uint64_t value) override {
    return !std::in_range<std::int64_t>(value) || keep(static_cast<std::int64_t>(value));
  }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool null() override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }

  bool parse_error(std::size_t byte, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    if (dynamic_cast<const nlohmann::json::out_of_range*>(&error)) {
      throw BadMessage("A number in that message is too large.");
    }
    reject_as_not_json(byte);
  }

 private:
  bool descend() {
    deepest_ = std::max(deepest_, ++depth_);
    return true;
  }

  bool keep(const auto& value) {
    if (depth_ == 1 && is_object_) fields_.back().value = value;
    return true;
  }

  std::vector<Field>& fields_;
  int depth_ = 0;
  int deepest_ = 0;
  bool is_object_ = false;
};

Fields::Fields(std::string_view line) {
  // The parser would take a NUL for the end of the line, and ignore what follows.
  if (const auto nul = line.find('\0'); nul != std::string_view::npos) reject_as_not_json(nul + 1);
  fields_.reserve(4);
  Collector collector(fields_);
  nlohmann::json::sax_parse(line, &collector);
  if (!collector.is_object()) {
    throw BadMessage(R"(A message is an object, such as {"type":"hello"}.)");
  }
  if (collector.deepest() > max_nesting) {
    throw BadMessage(fmt::format("A message may nest {} levels deep at most.", max_nesting));
  }
}

template <typename T>
std::optional<T> Fields::find(std::string_view key, std::string_view type) const {
  const auto last = std::ranges::find(fields_.rbegin(), fields_.rend(), key, &Field::key);
  if (last == fields_.rend()) return std::nullopt;
  if (const T* value = std::get_if<T>(&last->value)) return *value;
  reject(key, fmt::format("must be {}", type));
}

std::optional<std::string> Fields::string(std::string_view key) const {
  return find<std::string>(key, "a string, in double quotes");
}

std::optional<bool> Fields::boolean(std::string_view key) const {
  return find<bool>(key, "true or false");
}

std::optional<std::int64_t> Fields::integer(std::string_view key) const {
  return find<std::int64_t>(key, "an integer, of 64 bits at most");
}

std::optional<int> Fields::seconds(std::string_view key, int most) const {
  const auto value = integer(key);
  if (!value) return std::nullopt;
  if (*value < 1 || *value > most) reject(key, fmt::format("must be from 1 to {} seconds", most));
  return static_cast<int>(*value);
}

std::optional<std::string> Fields::text(std::string_view key, std::size_t max_characters) const {
  const auto value = string(key);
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
  throw BadMessage(fmt::format("The field \"{}\" {}.", key, fault));
}

}  // namespace ttt::protocol
