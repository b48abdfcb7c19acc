#include "client/screen/menu_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

constexpr int cell_gap = 2;
constexpr int pointer_width = 2;

/// A click on an item gives its id. These are the menu's other targets.
constexpr std::string_view back_target = "back";
constexpr std::string_view above_target = "above";
constexpr std::string_view below_target = "below";

std::string option_target(const Item& item, std::size_t option) {
  return fmt::format("{} = {}", item.id, option);
}

/// A menu's body: a function for each row, so that only those in the window are drawn.
struct Body {
  using RowDrawer = std::function<void(Canvas&, Point)>;

  int width = 0;
  std::vector<RowDrawer> rows;
  std::optional<int> selected_row;

  void add_gap() {
    rows.emplace_back([](Canvas&, Point) {});
  }

  void add_text(std::string_view text, Look look, int indent = 0) {
    for (const std::string& line : wrap(text, width - indent)) {
      rows.emplace_back(
          [=](Canvas& canvas, Point at) { canvas.write({at.x + indent, at.y}, line, look); });
    }
  }
};

void add_logo(Body& body) {
  using Word = std::array<std::string_view, 3>;
  static constexpr std::array words{Word{"▀▀█▀▀ ▀█▀ ▄▀▀▀", "  █    █  █   ", "  █   ▄█▄ ▀▄▄▄"},
                                    Word{"▀▀█▀▀ ▄▀▀▄ ▄▀▀▀", "  █   █▄▄█ █   ", "  █   █  █ ▀▄▄▄"},
                                    Word{"▀▀█▀▀ ▄▀▀▄ █▀▀▀", "  █   █  █ █▀▀ ", "  █   ▀▄▄▀ █▄▄▄"}};
  static constexpr std::array colours{Colour::x, Colour::none, Colour::o};
  constexpr int logo_width = 52;
  for (std::size_t row = 0; row < 3; ++row) {
    body.rows.emplace_back([row, indent = (body.width - logo_width) / 2](Canvas& canvas, Point at) {
      at.x += indent;
      for (std::size_t i = 0; i < words.size(); ++i) {
        at.x = canvas.write(at, words.at(i).at(row), {.colour = colours.at(i)}) + 4;
      }
    });
  }
  body.add_gap();
  body.add_gap();
}

/// An item's cells, after the letter that chooses it.
Row cells_of(const Item& item) {
  Row cells = item.cells;
  if (item.key != 0) cells.front() = fmt::format("[{}] {}", item.key, cells.front());
  return cells;
}

int total_width(const std::vector<int>& widths) {
  return std::accumulate(widths.begin(), widths.end(), pointer_width) +
         cell_gap * (static_cast<int>(widths.size()) - 1) + 1;
}

/// Each column is as wide as its text, except that the widest give way until all fit.
std::vector<int> column_widths(const Section& section, int room) {
  std::vector<int> widths;
  const auto make_room_for = [&](const Row& cells) {
    widths.resize(std::max(widths.size(), cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(cells[i]));
    }
  };
  make_room_for(section.columns);
  for (const Item& item : section.items) make_room_for(cells_of(item));
  while (!widths.empty() && total_width(widths) > room && std::ranges::max(widths) > 1) {
    --*std::ranges::max_element(widths);
  }
  return widths;
}

void draw_cells(Canvas& canvas, Point at, const Row& cells, const std::vector<int>& widths,
                std::string_view alignment, Look look) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string text = shorten(cells[i], widths[i]);
    const bool to_the_right = i < alignment.size() && alignment[i] == 'r';
    canvas.write({at.x + (to_the_right ? widths[i] - display_width(text) : 0), at.y}, text, look);
    at.x += widths[i] + cell_gap;
  }
}

/// All the options in a row, or if they do not fit, the chosen one, which a click then changes.
void draw_options(Canvas& canvas, Rect area, const Item& item, bool is_selected) {
  const Setting& setting = *item.setting;
  int needed = 0;
  for (const auto& option : setting.options) needed += display_width(option.name) + 3;
  const bool fits = needed <= area.width;
  for (std::size_t i = 0; i < setting.options.size(); ++i) {
    const bool is_chosen = i == setting.chosen;
    if (!is_chosen && !fits) continue;
    const Look look{.colour = is_chosen ? Colour::x : Colour::none,
                    .bold = is_chosen,
                    .reverse = is_chosen && is_selected};
    const std::string& name = setting.options[i].name;
    const int end =
        canvas.write({area.x, area.y}, is_chosen ? "(" + name + ")" : " " + name + " ", look);
    canvas.set_target({area.x, area.y, end - area.x, 1}, fits ? option_target(item, i) : item.id);
    area.x = end + 1;
  }
}

void add_setting(Body& body, const Item& item, bool is_selected) {
  constexpr int options_at = 14;
  body.rows.emplace_back([&item, is_selected, width = body.width](Canvas& canvas, Point at) {
    if (is_selected) canvas.write(at, "▸", bold);
    canvas.write({at.x + pointer_width, at.y}, item.setting->label, bold);
    draw_options(canvas, {at.x + options_at, at.y, width - options_at, 1}, item, is_selected);
  });
  const std::string& meaning = item.setting->choice().meaning;
  body.add_text(shorten(meaning, body.width - options_at - 1), dim, options_at + 1);
  body.add_gap();
}

void add_line(Body& body, const Section& section, const Item& item, const std::vector<int>& widths,
              bool is_selected) {
  body.rows.emplace_back([&, widths, is_selected, width = body.width](Canvas& canvas, Point at) {
    const Rect line{at.x, at.y, width, 1};
    const Look look{.dim = item.key != 0 && !item.can_be_chosen(), .reverse = is_selected};
    canvas.fill(line, " ", {.reverse = is_selected});
    if (is_selected) canvas.write(at, "▸", look);
    at.x += pointer_width;
    draw_cells(canvas, at, cells_of(item), widths, section.alignment, look);
    if (item.key != 0) {
      canvas.write(at, shorten(cells_of(item).front(), widths.front()),
                   {.bold = !look.dim, .dim = look.dim, .reverse = is_selected});
    }
    if (item.can_be_chosen()) canvas.set_target(line, item.id);
  });
}

void add_section(Body& body, const Section& section, const Visit& visit) {
  body.add_text(section.heading, {.colour = Colour::x, .bold = true});
  const std::vector<int> widths = column_widths(section, body.width);
  if (section.items.empty()) {
    body.add_text(section.if_empty, {}, pointer_width);
  } else if (!section.columns.empty()) {
    body.rows.emplace_back([&section, widths](Canvas& canvas, Point at) {
      draw_cells(canvas, {at.x + pointer_width, at.y}, section.columns, widths, section.alignment,
                 dim);
    });
  }
  for (const Item& item : section.items) {
    const bool is_selected = item.can_be_chosen() && item.id == visit.selected;
    if (is_selected) body.selected_row = static_cast<int>(body.rows.size());
    if (item.setting) {
      add_setting(body, item, is_selected);
    } else {
      add_line(body, section, item, widths, is_selected);
    }
  }
}

int body_width(const Menu& menu, int window_width) {
  const int room = std::max(1, window_width - 2);
  int width = menu.is_home ? 66 : 76;
  for (const Section& section : menu.sections) {
    width = std::max(width, total_width(column_widths(section, room)));
  }
  return std::min(width, room);
}

/// The selected line in full, if its columns are too narrow for it.
std::string selection_if_cut(const Menu& menu, const Visit& visit, int width) {
  for (const Section& section : menu.sections) {
    const auto item = std::ranges::find(section.items, visit.selected.value_or(""), &Item::id);
    if (item == section.items.end()) continue;
    const auto fits = [](const std::string& cell, int room) { return display_width(cell) <= room; };
    const Row cells = cells_of(*item);
    if (std::equal(cells.begin(), cells.end(), column_widths(section, width).begin(), fits)) break;
    return join_with(item->cells, "  ");
  }
  return "";
}

std::string key_label(const Item& button) {
  if (button.key == give_key) return "Ctrl-G";
  return button.key == 0 ? "Enter" : std::string(1, button.key);
}

/// Draws from the bottom up, and gives the first row that it took.
int draw_menu_footer(Canvas& canvas, int x, int width, const Menu& menu, const Visit& visit) {
  std::vector<Button> buttons;
  buttons.reserve(menu.buttons.size() + 1);
  for (const Item& item : menu.buttons) {
    buttons.push_back({item.id, key_label(item), item.cells.front()});
  }
  buttons.push_back(
      {std::string(back_target), menu.is_home ? "q" : "Esc", menu.is_home ? "Quit" : "Back"});
  int y = draw_buttons(canvas, {x, canvas.size().height - 1}, width, buttons,
                       visit.selected.value_or(""));
  canvas.fill({x, --y, width, 1}, "─", dim);
  const bool is_form = std::ranges::any_of(menu.choices(), &Item::setting);
  std::string_view keys = is_form ? " ↑↓ pick, ←→ change, or click " : " ↑↓ and Enter, or click ";
  if (menu.runs_by_itself) keys = " ←→ and Enter, or click ";
  canvas.write({std::max(x, x + width - 1 - display_width(keys)), y}, keys, dim);
  const std::string& alert = visit.failure.empty() ? menu.trouble : visit.failure;
  const auto add = [&](const std::string& text, Look look) {
    y -= static_cast<int>(wrap(text, width).size());
    draw_paragraph(canvas, {x, y}, width, text, look);
  };
  add(alert, trouble);
  add(visit.news, bold);
  add(selection_if_cut(menu, visit, width), {});
  return y;
}

void draw_more(Canvas& canvas, Rect line, std::string_view text, std::string_view target) {
  canvas.write({line.right() - display_width(text), line.y}, text, dim);
  canvas.set_target(line, std::string(target));
}

/// Draws them from the top of the area, and gives the room that is left for the body.
Rect draw_ways_in(Canvas& canvas, Rect area, const Menu& menu) {
  constexpr int min_body_width = 36;
  constexpr int max_code_height = 21;
  int y = area.y;
  for (const std::string& way : menu.ways_in) {
    y = draw_paragraph(canvas, {area.x, y}, area.width, way, bold);
  }
  area = area.below(y - area.y);
  const Size code = draw_qr_code(
      canvas, {area.x, y, area.width - min_body_width, std::min(area.height, max_code_height)},
      menu.code);
  const int indent = code.width > 0 ? code.width + 2 : 0;
  return {area.x + indent, y, area.width - indent, area.height};
}

/// `scrolled` counts the rows hidden above the window. It changes to keep the selection in view.
void draw_menu(Canvas& canvas, const Menu& menu, const Visit& visit, int& scrolled) {
  draw_title_bar(canvas, menu.title);
  const int width = body_width(menu, canvas.size().width);
  const int left = (canvas.size().width - width) / 2;
  const int bottom = draw_menu_footer(canvas, left, width, menu, visit) - 1;
  const Rect area = draw_ways_in(canvas, {left, 1, width, bottom}, menu);
  const int x = area.x;
  Body body{.width = area.width};

  if (menu.is_home && canvas.has_unicode() && body.width >= 52 && bottom >= 19) add_logo(body);
  const std::size_t rows_above = body.rows.size();
  body.add_text(menu.notice, {.colour = Colour::o, .bold = true});
  body.add_text(menu.note, {});
  body.add_text(menu.small_print, dim);
  if (body.rows.size() > rows_above) body.add_gap();
  for (const Section& section : menu.sections) {
    if (&section != &menu.sections.front()) body.add_gap();
    add_section(body, section, visit);
  }

  // The rows above and below the window say when there is more.
  const int height = std::max(1, area.height - 2);
  const int rows = static_cast<int>(body.rows.size());
  if (const auto row = body.selected_row) {
    const int lead = menu.choices().front()->id == visit.selected ? height - 1 : 0;
    scrolled = std::clamp(scrolled, *row - height + 1, *row - lead);
  }
  scrolled = std::clamp(scrolled, 0, std::max(0, rows - height));
  const int top = area.y + 1 + (menu.is_home ? std::max(0, height - rows) / 2 : 0);
  for (int i = 0; i < height && scrolled + i < rows; ++i) {
    body.rows[scrolled + i](canvas, {x, top + i});
  }
  if (scrolled > 0) draw_more(canvas, {x, area.y, body.width, 1}, "↑ more", above_target);
  if (scrolled + height < rows) {
    draw_more(canvas, {x, bottom, body.width, 1}, "↓ more", below_target);
  }
}

}  // namespace

std::optional<Time> MenuPage::update(Time /*now*/) {
  if (done_) return std::nullopt;
  menu_ = source_();
  if (menu_.skip_to) {
    action_ = menu_.skip_to;
    done_ = true;
  }
  // A selection that has vanished is not replaced, so Enter never seats anyone at another table.
  if (!visit_.selected && !menu_.is_loading && !menu_.choices().empty()) {
    visit_.selected = menu_.choices().front()->id;
  }
  return menu_.refresh_at;
}

void MenuPage::draw(Canvas& canvas) { draw_menu(canvas, menu_, visit_, scrolled_); }

void MenuPage::press(const Key& key) {
  constexpr int page = 10;
  constexpr int all = 1'000'000;
  visit_.failure.clear();
  switch (key.kind) {
    case Key::Kind::up:
    case Key::Kind::back_tab:
    case Key::Kind::wheel_up: move(-1); break;
    case Key::Kind::down:
    case Key::Kind::tab:
    case Key::Kind::wheel_down: move(1); break;
    case Key::Kind::page_up: move(-page); break;
    case Key::Kind::page_down: move(page); break;
    case Key::Kind::home: move(-all); break;
    case Key::Kind::end: move(all); break;
    case Key::Kind::left: step_sideways(-1); break;
    case Key::Kind::right: step_sideways(1); break;
    case Key::Kind::enter:
      // In a form, Enter means "go", wherever the selection is.
      choose(selected() && selected()->setting ? find(menu_.on_enter) : selected());
      break;
    case Key::Kind::click: click(std::get<std::string>(key.clicked)); break;
    case Key::Kind::escape:  // One Esc too many must not end the program.
      done_ = !menu_.is_home;
      break;
    case Key::Kind::end_of_input: done_ = true; break;
    case Key::Kind::give:
      for (const Item& button : menu_.buttons) {
        if (button.key == give_key) choose(&button);
      }
      break;
    case Key::Kind::character:
      if (key.is('q')) done_ = true;
      if (key.is(' ')) choose(selected());
      for (const Item* item : menu_.choices()) {
        if (item->key != 0 && key.is(item->key)) choose(item);
      }
      break;
    default: break;
  }
}

const Item* MenuPage::find(std::string_view id) const {
  const auto choices = menu_.choices();
  const auto found = std::ranges::find(choices, id, &Item::id);
  return found == choices.end() ? nullptr : *found;
}

void MenuPage::click(const std::string& target) {
  if (target == back_target) done_ = true;
  if (target == above_target) move(-10);
  if (target == below_target) move(10);
  choose(find(target));
  for (const Item* item : menu_.choices()) {
    for (std::size_t i = 0; item->setting && i < item->setting->options.size(); ++i) {
      if (target != option_target(*item, i)) continue;
      visit_.selected = item->id;
      item->setting->chosen = i;
    }
  }
}

void MenuPage::choose(const Item* item) {
  if (!item) return;
  visit_.selected = item->id;
  if (item->setting) {
    step_sideways(1);
  } else {
    action_ = item->action;
    done_ = true;
  }
}

/// Lines that are only there to be read are scrolled, since no selection leads through them.
void MenuPage::move(int lines) {
  if (menu_.runs_by_itself) {
    scrolled_ += lines;
  } else {
    step(lines);
  }
}

void MenuPage::step(int items) {
  const auto choices = menu_.choices();
  if (choices.empty()) return;
  const auto from = std::ranges::find(choices, selected());
  const std::ptrdiff_t to = from == choices.end() ? 0 : from - choices.begin() + items;
  visit_.selected = choices[std::clamp<std::ptrdiff_t>(to, 0, std::ssize(choices) - 1)]->id;
}

/// Changes a setting, or moves along the row of buttons.
void MenuPage::step_sideways(int direction) {
  const Item* item = selected();
  if (item && item->setting) {
    const std::size_t count = item->setting->options.size();
    item->setting->chosen = (item->setting->chosen + (direction > 0 ? 1 : count - 1)) % count;
  } else if (item && std::ranges::count(menu_.buttons, item->id, &Item::id) > 0) {
    step(direction);
  } else if (direction > 0 && !menu_.buttons.empty()) {
    visit_.selected = menu_.buttons.front().id;
  }
}

void PromptPage::draw(Canvas& canvas) {
  draw_title_bar(canvas, prompt_.title);
  const int width = std::clamp(canvas.size().width - 4, 1, 60);
  const int x = (canvas.size().width - width) / 2;
  const int y = draw_paragraph(canvas, {x, std::max(1, canvas.size().height / 3)}, width,
                               prompt_.text, bold) +
                1;
  line_.draw(canvas, {canvas.write({x, y}, "> ", bold), y}, width - 2);
  canvas.fill({x, y + 1, width, 1}, "─", dim);
  draw_paragraph(canvas, {x, y + 2}, width, fault_, trouble);
  draw_buttons(canvas, {x, canvas.size().height - 1}, width,
               {{"ok", "Enter", "OK"}, {std::string(back_target), "Esc", "Back"}});
}

void PromptPage::press(const Key& key) {
  fault_.clear();
  if (key.kind == Key::Kind::enter || key.clicked == Target("ok")) {
    const std::string text(trim_spaces(line_.text()));
    fault_ = prompt_.fault_of(text).value_or("");
    if (fault_.empty()) answer_ = text;
    done_ = fault_.empty();
  } else if (key.kind == Key::Kind::escape || key.kind == Key::Kind::click ||
             (key.kind == Key::Kind::end_of_input && line_.empty())) {
    done_ = true;
  } else {
    line_.press(key);
  }
}

}  // namespace ttt::client::screen
