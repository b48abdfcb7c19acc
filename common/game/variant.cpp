#include "common/game/variant.hpp"

#include <algorithm>
#include <array>

#include "common/game/classic.hpp"
#include "common/game/ultimate.hpp"

namespace ttt {
namespace {

constexpr std::string_view classic_rules =
    "Take turns to mark a square. Three in a row, column or diagonal win.";

constexpr std::string_view ultimate_rules =
    "Nine small boards are named like squares: \"CC TL\" is board CC, square TL.\n"
    "The square you play is the board where your opponent must play next.\n"
    "A board that is won or full is closed; sent there, play in any open board.\n"
    "Three in a row win a board, and three won boards in a row win the game.";

constexpr std::array variants{
    Variant{"classic", 3, classic::start, classic::name_of, classic_rules,
            "A full board with no such line is a draw.", "Three in a row on one board."},
    Variant{"ultimate", 9, ultimate::start, ultimate::name_of, ultimate_rules,
            "When every board is closed with no such line, it is a draw.",
            "Nine boards; your move picks where the next must go."},
    Variant{"ultimate-majority", 9, ultimate::start_majority, ultimate::name_of, ultimate_rules,
            "When every board is closed with no such line, more won boards win.",
            "Ultimate, but with no line the most boards win."},
};

}  // namespace

std::optional<Cell> Variant::cell_named(std::string_view cell_name) const {
  for (std::size_t index = 0; index < cell_count(); ++index) {
    if (name_of(Cell::at(index)) == cell_name) return Cell::at(index);
  }
  return std::nullopt;
}

std::span<const Variant> all_variants() { return variants; }

const Variant& default_variant() { return variants.front(); }

const Variant* find_variant(std::string_view name) {
  const auto* found = std::ranges::find(variants, name, &Variant::name);
  return found == variants.end() ? nullptr : &*found;
}

std::string variant_names() {
  std::string names;
  for (const Variant& variant : variants) {
    names.append(names.empty() ? "" : ", ").append(variant.name);
  }
  return names;
}

}  // namespace ttt
