// A menu as lines of text.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/plain/plain.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client::plain {
namespace {

Row shown_cells(const Item& item) {
  if (!item.setting) return item.cells;
  return {item.setting->label + ":", item.setting->choice().name};
}

}  // namespace

std::string MenuLines::list(const Menu& menu) {
  std::string text = menu.title + '\n';
  for (const std::string& way : menu.ways_in) text += way + '\n';
  notes_ = {};
  text += new_notes(menu);
  for (const Section& section : menu.sections) {
    text += section.heading.empty() ? "\n" : fmt::format("\n{}:\n", section.heading);
    std::vector<Row> rows;
    const auto add = [&](const std::string& label, Row cells) {
      cells.insert(cells.begin(), label.empty() ? "" : "  " + label + ".");
      rows.push_back(std::move(cells));
    };
    if (!section.columns.empty()) add("", section.columns);
    for (const Item& item : section.items) add(label_of(item), shown_cells(item));
    text += section.items.empty() ? "  " + section.if_empty + '\n'
                                  : in_columns(rows, "r" + section.alignment);
  }
  text += '\n';
  for (const Item& button : menu.buttons) {
    text += fmt::format("  {}.  {}\n", label_of(button), button.cells.front());
  }
  if (!menu.trouble.empty()) text += menu.trouble + '\n';
  told_ = lines_of(menu);
  trouble_ = menu.trouble;
  return text;
}

std::string MenuLines::changes(const Menu& menu) {
  std::string text;
  if (std::exchange(trouble_, menu.trouble) != menu.trouble) {
    text = menu.trouble.empty() ? "The server answers again.\n" : menu.trouble + '\n';
  }
  if (!menu.trouble.empty()) return text;
  text += new_notes(menu);
  const auto before = std::exchange(told_, lines_of(menu));
  for (const auto& [id, line] : before) {
    if (!told_.contains(id)) text += fmt::format("Gone: {}\n", line);
  }
  for (const auto& [id, line] : told_) {
    const auto old = before.find(id);
    if (old == before.end() || old->second != line) {
      text += fmt::format("{}: {}\n", old == before.end() ? "New" : "Now", line);
    }
  }
  return text;
}

const Item* MenuLines::find(const Menu& menu, const std::string& answer) const {
  for (const Item* item : menu.choices()) {
    const auto label = labels_.find(item->id);
    if (label != labels_.end() && label->second == lowercase(answer)) return item;
    if (answer.empty() && item->id == menu.on_enter) return item;
  }
  return nullptr;
}

std::string MenuLines::new_notes(const Menu& menu) {
  const auto before = std::exchange(notes_, {menu.notice, menu.note, menu.small_print});
  std::string text;
  for (std::size_t i = 0; i < notes_.size(); ++i) {
    if (notes_.at(i) != before.at(i) && !notes_.at(i).empty()) text += notes_.at(i) + '\n';
  }
  return text;
}

std::string MenuLines::label_of(const Item& item) {
  if (!item.can_be_chosen()) return "";
  const auto [label, is_new] = labels_.try_emplace(item.id);
  if (item.key == give_key) {
    label->second = "give";
  } else if (is_new) {
    label->second = item.key != 0 ? std::string(1, item.key) : std::to_string(++numbers_given_);
  }
  return label->second;
}

std::map<std::string, std::string> MenuLines::lines_of(const Menu& menu) {
  std::map<std::string, std::string> lines;
  for (const Item& button : menu.buttons) {
    lines[button.id] = label_of(button) + ". " + button.cells.front();
  }
  for (const Section& section : menu.sections) {
    for (const Item& item : section.items) {
      if (!item.can_be_chosen()) continue;
      Row cells = shown_cells(item);
      for (std::size_t i = 0; i < std::min(cells.size(), section.columns.size()); ++i) {
        cells[i] = section.columns[i] + ": " + cells[i];
      }
      std::erase(cells, "");
      lines[item.id] =
          fmt::format("{}. {}{}", label_of(item), join_with(cells, ", "),
                      section.heading.empty() ? "" : " (" + lowercase(section.heading) + ")");
    }
  }
  return lines;
}

}  // namespace ttt::client::plain
