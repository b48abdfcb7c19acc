#include "client/lobby/forms.hpp"

#include <algorithm>
#include <array>

#include "common/engine/level.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::lobby {
namespace {

constexpr std::array clock_seconds{5, 10, 30, 60, 300};

Setting clock_setting() {
  Setting clock{.label = "Clock", .options = {{"none", "Take as long as you like."}}};
  for (const int seconds : clock_seconds) {
    clock.options.push_back(
        {std::to_string(seconds) + " s", "A move that takes longer loses the game."});
  }
  return clock;
}

std::string_view manner_of(engine::Level level) {
  switch (level) {
    case engine::Level::random:
      return "Plays any legal move.";
    case engine::Level::casual:
      return "Takes a win, and misses some threats.";
    case engine::Level::careful:
      return "Looks one move and its reply ahead, and can be forked.";
    case engine::Level::best:
      return "Plays as well as it can.";
  }
  return "";
}

Setting level_setting() {
  Setting setting{.label = "Level"};
  for (const engine::Level level : engine::all_levels) {
    if (level == engine::Level::casual) setting.chosen = setting.options.size();
    setting.options.push_back({std::string(name_of(level)), std::string(manner_of(level))});
  }
  return setting;
}

}  // namespace

Setting variant_setting() {
  Setting setting{.label = "Game"};
  for (const Variant& variant : all_variants()) {
    setting.options.push_back({std::string(variant.name), std::string(variant.summary)});
  }
  return setting;
}

void set_up_match(Visitor& visitor, const std::string& title, Form form,
                  const std::function<std::string(protocol::Join)>& start) {
  Setting variant = variant_setting();
  Setting clock = clock_setting();
  Setting level = level_setting();
  Setting side{"You play",
               {{"X", "X opens the first game."}, {"O", "The computer opens the first game."}}};
  Setting first{"Who opens",
                {{"X", "X opens every game."}, {"by turns", "X and O open by turns."}}};
  Setting privacy{"Table",
                  {{"open", "Anyone on the network may sit down, or watch."},
                   {"private", "Only by your link. It is not listed, and does not count."}}};

  std::vector<Setting*> asked{&variant, &first};
  if (form == Form::table) asked = {&variant, &clock, &first, &privacy};
  if (form == Form::computer) asked = {&variant, &level, &side, &first};

  const auto play = [&] {
    protocol::Join join{.variant = variant.options[variant.chosen].name,
                        .first = first.chosen == 0 ? First::x : First::alternate};
    if (clock.chosen > 0) join.clock = clock_seconds.at(clock.chosen - 1);
    if (privacy.chosen > 0) join.is_private = true;
    if (form == Form::computer) {
      join.computer = engine::all_levels.at(level.chosen);
      join.mark = both_marks.at(side.chosen);
    }
    visitor.play([&] { return start(join); });
  };
  visitor.choose_once([&](Time /*now*/) {
    Section section;
    for (Setting* setting : asked) {
      section.items.push_back({.id = setting->label, .setting = setting});
    }
    return Menu{.title = title,
                .sections = {section},
                .buttons = {{.id = "start", .cells = {"Start"}, .action = play}},
                .on_enter = "start"};
  });
}

std::optional<std::string> ask_name(Visitor& visitor, const std::string& title,
                                    const std::string& text, const std::string& suggestion) {
  const auto fault_of = [](const std::string& name) -> std::optional<std::string> {
    if (name.empty()) return "Type a name.";
    const auto fault = text_fault(name, protocol::max_name_characters);
    return fault ? std::optional("That name " + *fault + ".") : std::nullopt;
  };
  return visitor.interface.ask({title, text, suggestion, fault_of});
}

}  // namespace ttt::client::lobby
