#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "common/game/game.hpp"

namespace ttt {

/// A set of rules that a match can be played by.
struct Variant {
  std::string_view name;
  int side;  ///< Rows, and columns, of the whole grid.
  std::unique_ptr<Game> (*start)();
  std::string (*name_of)(Cell cell);
  std::string_view rules;    ///< For `help`, in lines of at most 76 characters.
  std::string_view ending;   ///< The line that follows them.
  std::string_view summary;  ///< For a menu, in at most 58 characters.

  bool contains(Cell cell) const {
    return cell.row >= 0 && cell.row < side && cell.col >= 0 && cell.col < side;
  }
  bool is_classic() const { return name == "classic"; }
  bool has_one_board() const { return side == 3; }
  std::size_t cell_count() const { return static_cast<std::size_t>(side) * side; }

  /// The inverse of `name_of`.
  std::optional<Cell> cell_named(std::string_view cell_name) const;
};

std::span<const Variant> all_variants();
const Variant& default_variant();

/// The variant with this name, or null.
const Variant* find_variant(std::string_view name);

/// "classic, ultimate, ultimate-majority"
std::string variant_names();

}  // namespace ttt
