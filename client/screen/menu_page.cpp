#include "client/screen/menu_page.hpp"

#include <algorithm>

#include "client/screen/menu_drawing.hpp"
#include "client/screen/widgets.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {

std::optional<Time> MenuPage::update(Time now) {
  if (done_) return std::nullopt;
  menu_ = source_(now);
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
  const int all = static_cast<int>(menu_.choices().size());
  visit_.failure.clear();
  switch (key.kind) {
    case Key::Kind::up:
    case Key::Kind::back_tab:
    case Key::Kind::wheel_up:
      step(-1);
      break;
    case Key::Kind::down:
    case Key::Kind::tab:
    case Key::Kind::wheel_down:
      step(1);
      break;
    case Key::Kind::page_up:
      step(-page);
      break;
    case Key::Kind::page_down:
      step(page);
      break;
    case Key::Kind::home:
      step(-all);
      break;
    case Key::Kind::end:
      step(all);
      break;
    case Key::Kind::left:
      step_sideways(-1);
      break;
    case Key::Kind::right:
      step_sideways(1);
      break;
    case Key::Kind::enter:
      // In a form, Enter means "go", wherever the selection is.
      choose(selected() && selected()->setting ? find(menu_.on_enter) : selected());
      break;
    case Key::Kind::click:
      click(std::get<std::string>(key.clicked));
      break;
    case Key::Kind::escape:  // One Esc too many must not end the program.
      done_ = !menu_.is_home;
      break;
    case Key::Kind::end_of_input:
      done_ = true;
      break;
    case Key::Kind::character:
      if (key.is('q')) done_ = true;
      if (key.is(' ')) choose(selected());
      for (const lobby::Item* item : menu_.choices()) {
        if (item->key != 0 && key.is(item->key)) choose(item);
      }
      break;
    default:
      break;
  }
}

const lobby::Item* MenuPage::find(std::string_view id) const {
  const auto choices = menu_.choices();
  const auto found = std::ranges::find(choices, id, &lobby::Item::id);
  return found == choices.end() ? nullptr : *found;
}

void MenuPage::click(const std::string& target) {
  if (target == back_target) done_ = true;
  if (target == above_target) step(-10);
  if (target == below_target) step(10);
  choose(find(target));
  for (const lobby::Item* item : menu_.choices()) {
    for (std::size_t i = 0; item->setting && i < item->setting->options.size(); ++i) {
      if (target != option_target(*item, i)) continue;
      visit_.selected = item->id;
      item->setting->chosen = i;
    }
  }
}

void MenuPage::choose(const lobby::Item* item) {
  if (!item) return;
  visit_.selected = item->id;
  if (item->setting) {
    step_sideways(1);
  } else {
    action_ = item->action;
    done_ = true;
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
  const lobby::Item* item = selected();
  if (item && item->setting) {
    const std::size_t count = item->setting->options.size();
    item->setting->chosen = (item->setting->chosen + (direction > 0 ? 1 : count - 1)) % count;
  } else if (item && std::ranges::count(menu_.buttons, item->id, &lobby::Item::id) > 0) {
    step(direction);
  } else if (direction > 0 && !menu_.buttons.empty()) {
    visit_.selected = menu_.buttons.front().id;
  }
}

void QuestionPage::draw(Canvas& canvas) {
  draw_title_bar(canvas, question_.title);
  const int width = std::clamp(canvas.size().width - 4, 1, 60);
  const int x = (canvas.size().width - width) / 2;
  const int y = draw_paragraph(canvas, {x, std::max(1, canvas.size().height / 3)}, width,
                               question_.text, bold) +
                1;
  line_.draw(canvas, {canvas.write({x, y}, "> ", bold), y}, width - 2);
  canvas.fill({x, y + 1, width, 1}, "─", dim);
  draw_paragraph(canvas, {x, y + 2}, width, fault_, trouble);
  draw_buttons(canvas, {x, canvas.size().height - 1}, width,
               {{"ok", "Enter", "OK"}, {std::string(back_target), "Esc", "Back"}});
}

void QuestionPage::press(const Key& key) {
  fault_.clear();
  if (key.kind == Key::Kind::enter || key.clicked == Target("ok")) {
    const std::string text(trim_spaces(line_.text()));
    fault_ = question_.fault_of(text).value_or("");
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
