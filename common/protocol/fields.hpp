#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ttt::protocol {

/// The line is not JSON.
class BadJson : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// It is JSON, but not a request.
class BadMessage : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The fields of a request's JSON object. Each reader gives nothing for a field that is left out,
/// and throws BadMessage for one that is wrong.
class Fields {
 public:
  /// Throws BadJson or BadMessage.
  explicit Fields(std::string_view line);

  std::optional<std::string> string(std::string_view key) const;
  std::optional<bool> boolean(std::string_view key) const;
  std::optional<std::int64_t> integer(std::string_view key) const;
  std::optional<int> seconds(std::string_view key, int most) const;

  /// Text that other people will see, without the spaces around it.
  std::optional<std::string> text(std::string_view key, std::size_t max_characters) const;
  std::optional<std::string> nonempty_text(std::string_view key, std::size_t max_characters) const;

  [[noreturn]] static void reject(std::string_view key, std::string_view fault);

 private:
  class Collector;

  struct Field {
    std::string key;
    std::variant<std::monostate, bool, std::int64_t, std::string> value;  ///< Or of no use to us.
  };

  template <typename T>
  std::optional<T> find(std::string_view key, std::string_view type) const;

  std::vector<Field> fields_;
};

}  // namespace ttt::protocol
