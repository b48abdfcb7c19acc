// The home screen, and the form that comes before a match.
#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "client/lobby/hosted_server.hpp"
#include "client/lobby/matches.hpp"
#include "client/lobby/places.hpp"
#include "client/play/narration.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

void change_name(Console& console) {
  const bool has_name = !is_guest(console.name);
  const auto name = console.ask_name(
      "Your name",
      fmt::format(
          "What should others call you? {}",
          has_name ? names_are_kept : "Without a name you are Guest, whose games are not rated."),
      has_name ? console.name : "");
  if (name) console.take_name(*name);
}

/// Before others see the name: a person who has none would play as Guest without knowing it.
void ask_a_newcomers_name(Console& console) {
  if (is_guest(console.name) && console.input.is_terminal() && !remembered_name()) {
    change_name(console);
  }
}

/// Plain mode would print every tick, so it has the time only as it was when it listed the menu.
std::string count_down(const Console& console, Menu& menu, std::chrono::milliseconds left) {
  if (console.uses_screen) menu.refresh_by(Clock::now() + time_to_next_second(left));
  return minutes_and_seconds(left);
}

Menu unfinished_menu(Console& console) {
  Menu menu{.title = "Continue"};
  Section section{.heading = "Unfinished matches", .if_empty = "Nothing is unfinished."};
  for (UnfinishedMatch& match : unfinished_matches(console)) {
    if (match.time_left) {
      match.line.cells.push_back(count_down(console, menu, *match.time_left) + " left");
    }
    section.items.push_back(match.line);
  }
  menu.sections = {section};
  return menu;
}

Item continue_line(Console& console, const std::vector<UnfinishedMatch>& matches) {
  Item line{.id = "Continue", .cells = {"Continue", "Nothing is unfinished"}, .key = 'c'};
  if (matches.size() == 1) {
    line.cells.back() = matches.front().line.cells.front();
    line.action = matches.front().line.action;
  } else if (!matches.empty()) {
    line.cells.back() = count_of(matches.size(), "unfinished match");
    line.action = [&console] { console.choose_once([&] { return unfinished_menu(console); }); };
  }
  return line;
}

/// While a seat's time is running out, Continue comes first, which also makes it the selection.
void put_continue_first(const Console& console, Menu& menu,
                        const std::vector<UnfinishedMatch>& matches) {
  if (matches.empty() || !matches.front().time_left) return;
  const UnfinishedMatch& soonest = *std::ranges::min_element(matches, {}, [](const auto& match) {
    return match.time_left.value_or(std::chrono::milliseconds::max());
  });
  menu.notice = fmt::format("You have {} left to return to your match.{}",
                            count_down(console, menu, *soonest.time_left),
                            soonest.has_clock ? " The move clock does not wait." : "");
  std::vector<Item>& items = menu.sections.front().items;
  const auto line = std::ranges::find(items, "Continue", &Item::id);
  std::rotate(items.begin(), line, line + 1);
}

/// A host's games are kept by a server that runs only while they host. To show them, it is started
/// for this machine alone.
void see_standings(Console& console) {
  const std::filesystem::path database = host_database(protocol::default_port);
  const auto see_own = [&] {
    const HostedServer own(console.loop,
                           {"--bind=127.0.0.1", "--port=0", "--db=" + database.string()});
    visit_standings(console, {{.host = "127.0.0.1", .port = own.started().port}, "hosted here"});
  };
  std::vector<Item> others;
  if (std::error_code unknown; exists(database, unknown)) {
    others.push_back({"own", {"The games that you have hosted"}, 'h', see_own});
  }
  if (const auto server = pick_server(console, !others.empty(), others)) {
    visit_standings(console, *server);
  }
}

// The forms.

Setting number_setting(const char* label, const char* unit, const char* meaning,
                       const std::vector<int>& numbers) {
  Setting setting{.label = label};
  for (const int number : numbers) {
    setting.options.push_back({std::to_string(number) + unit, meaning, number});
  }
  return setting;
}

Setting clock_setting(const std::vector<int>& seconds) {
  return number_setting("Clock", " s", "A move that takes longer loses the game.", seconds);
}

Setting level_setting() {
  constexpr std::array manners{"Plays any legal move.", "Takes a win, and misses some threats.",
                               "Looks one move and its reply ahead, and can be forked.",
                               "Plays as well as it can."};
  static_assert(manners.size() == engine::level_names.size());
  Setting setting{.label = "Level", .chosen = static_cast<std::size_t>(engine::Level::casual)};
  for (std::size_t level = 0; level < manners.size(); ++level) {
    setting.options.push_back({engine::level_names.at(level), manners.at(level)});
  }
  return setting;
}

Setting variant_setting() {
  Setting setting{.label = "Game"};
  for (const Variant& variant : all_variants()) {
    setting.options.push_back({std::string(variant.name), std::string(variant.summary)});
  }
  return setting;
}

void fill_in(Console& console, const std::string& title, const std::vector<Setting*>& asked,
             const std::string& button, const std::function<void()>& start) {
  Section section;
  for (Setting* setting : asked) {
    section.items.push_back({.id = setting->label, .setting = setting});
  }
  console.choose_once([&] {
    return Menu{.title = title,
                .sections = {section},
                .buttons = {{.id = "start", .cells = {button}, .action = start}},
                .on_enter = "start"};
  });
}

void set_up_party(Console& console) {
  Setting variant = variant_setting();
  Setting clock = clock_setting({5, 10, 20, 30, 60});
  Setting length =
      number_setting("Length", " min", "After that, no new game begins.", {5, 10, 15, 30, 60});
  variant.chosen = find_variant(protocol::OpenParty().variant) - all_variants().data();
  clock.chosen = length.chosen = 2;
  fill_in(console, "Host a party", {&variant, &clock, &length}, "Open the party", [&] {
    host_party(console,
               {variant.choice().name, *clock.choice().number, 60 * *length.choice().number}, {});
  });
}

// The home screen itself.

/// Nothing here uses the network until it is chosen.
Menu home_menu(Console& console) {
  const auto line = [](char key, const std::string& label, const std::string& about,
                       std::function<void()> action) {
    return Item{.id = label, .cells = {label, about}, .key = key, .action = std::move(action)};
  };
  const auto match = [&](char key, const std::string& label, const std::string& about, Form form) {
    const auto start = [&console, form](const protocol::Join& join) {
      if (form == Form::table) ask_a_newcomers_name(console);
      if (form == Form::table) host_match(console, {.name = console.name, .join = join});
      if (form == Form::computer) play_locally(console, console.name, join);
      if (form == Form::two_here) play_locally(console, std::nullopt, join);
    };
    return line(key, label, about, [=, &console] { set_up_match(console, label, form, start); });
  };
  const auto on_a_server = [&console](auto visit) {
    return [=, &console] {
      if (const auto server = pick_server(console)) visit(console, *server);
    };
  };
  const auto join = [&console, go = on_a_server(visit_lobby)] {
    ask_a_newcomers_name(console);
    go();
  };
  const std::vector<UnfinishedMatch> unfinished = unfinished_matches(console);
  const Section section{
      .items = {
          match('h', "Host a game", "A friend joins by phone or terminal", Form::table),
          line('j', "Join a game", "See who is waiting on this network", join),
          match('p', "Play the computer", "Pick its level, and your side", Form::computer),
          match('t', "Two at this keyboard", "Take turns with someone beside you", Form::two_here),
          line('a', "Host a party", "A timed tournament for a room of phones",
               [&console] { set_up_party(console); }),
          continue_line(console, unfinished),
          line('w', "Watch", "Follow a game in play", on_a_server(visit_gallery)),
          line('s', "Standings", "Ratings, rivalries and games to replay",
               [&console] { see_standings(console); }),
          line('n', "Your name", console.name, [&console] { change_name(console); })}};
  Menu menu{.title = "Home", .sections = {section}, .is_home = true};
  put_continue_first(console, menu, unfinished);
  return menu;
}

}  // namespace

void visit_home(Console& console) {
  console.stay([&] { return home_menu(console); });
}

void set_up_match(Console& console, const std::string& title, Form form,
                  const std::function<void(protocol::Join)>& start) {
  Setting variant = variant_setting();
  Setting clock = clock_setting({5, 10, 30, 60, 300});
  clock.options.insert(clock.options.begin(), {"none", "Take as long as you like."});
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
    protocol::Join join{.variant = variant.choice().name,
                        .first = first.chosen == 0 ? First::x : First::alternate,
                        .clock = clock.choice().number};
    if (privacy.chosen > 0) join.is_private = true;
    if (form == Form::computer) {
      join.computer = engine::all_levels.at(level.chosen);
      join.mark = both_marks.at(side.chosen);
    }
    start(join);
  };
  fill_in(console, title, asked, "Start", play);
}

}  // namespace ttt::client
