#include "client/class/teacher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <functional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "client/lobby/matches.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

using protocol::hosted::ClassList;
using protocol::hosted::StudentLine;

/// "Tue 14:05", by this machine's clock.
std::string day_and_time(std::time_t seconds) {
  std::tm local{};
  std::array<char, 32> text{};
  const std::size_t size =
      std::strftime(text.data(), text.size(), "%a %H:%M", ::localtime_r(&seconds, &local));
  return {text.data(), size};
}

bool is_stuck(const StudentLine& student) { return !student.is_removed && student.failures > 0; }
bool has_handed_in(const StudentLine& student) { return !student.is_removed && student.handed_in; }

/// Never anything that the bot wrote, since the terminal may be on the projector.
std::string latest_news(const StudentLine& student) {
  if (student.is_removed) return "removed";
  if (student.is_being_judged) return "being judged";
  if (student.failures == 0) return "works";
  if (student.failures == 1) return student.fault;
  return fmt::format("{}; {} failures in a row", student.fault, student.failures);
}

/// The students in three lists: who is stuck, who has handed in, and the rest. Choosing one calls
/// `choose` with the name. Ratings change all the time, so lines of text are better without them.
std::vector<Section> class_sections(const ClassList& list, bool shows_ratings,
                                    const std::function<void(const std::string&)>& choose) {
  std::vector<Section> sections{
      {.heading = "Stuck"}, {.heading = "Handed in"}, {.heading = "Others"}};
  for (const StudentLine& student : list.students) {
    Row cells{student.name,
              has_handed_in(student) ? fmt::format("version {}", *student.handed_in) : "none",
              day_and_time(student.last_upload), latest_news(student)};
    if (shows_ratings) {
      cells.insert(cells.begin() + 2, student.rating ? std::to_string(*student.rating) : "");
    }
    Section& unstuck = sections[has_handed_in(student) ? 1 : 2];
    (is_stuck(student) ? sections[0] : unstuck)
        .items.push_back({.id = "student " + student.name,
                          .cells = cells,
                          .action = [choose, name = student.name] { choose(name); }});
  }
  for (Section& section : sections) {
    section.columns = {"name", "hand-in", "last upload", "verdict"};
    if (shows_ratings) section.columns.insert(section.columns.begin() + 2, "rating");
  }
  std::erase_if(sections, [](const Section& section) { return section.items.empty(); });
  if (sections.empty()) sections.push_back({.if_empty = "Nobody has uploaded a bot yet."});
  return sections;
}

class TeachersDesk {
 public:
  TeachersDesk(Console& console, HostedServer& server, std::string title, std::string marking)
      : console_(console),
        server_(server),
        title_(std::move(title)),
        marking_(std::move(marking)),
        invitation_(invitation_to(server.started(), {})) {
    if (!invitation_.page) {
      invitation_.page = {.host = server.started().own_address, .port = server.started().port};
    }
    console_.news = join_with(invitation_.warnings, " ");
  }

  void stay() {
    until_interrupted([this] {
      ask("class");
      while (console_.choose_once([this] { return menu(); }) || !may_leave()) continue;
    });
    console_.add_note(
        fmt::format("The class is kept: the same command brings it back.\n{}", how_to_mark()));
  }

 private:
  void ask(const std::string& line) {
    list_ = server_.ask_class(line);
    next_look_ = Clock::now() + std::chrono::milliseconds(500);
  }

  std::string link_at(const net::Address& page) const { return page.link() + "c/" + list_.id; }

  std::string how_to_mark() const {
    return fmt::format("To mark it: {} --variant {} --move-ms {} --against best", marking_,
                       list_.rules.variant, list_.rules.move_ms);
  }

  Menu menu() {
    if (Clock::now() >= next_look_) ask("class");
    Menu menu{.title = fmt::format("Class {} · {}, {} ms a move", title_, list_.rules.variant,
                                   list_.rules.move_ms),
              .note = fmt::format("Hand-ins are {}. Handed in: {}. Stuck: {}.",
                                  list_.is_open ? "open" : "closed",
                                  std::ranges::count_if(list_.students, has_handed_in),
                                  std::ranges::count_if(list_.students, is_stuck)),
              .sections = class_sections(list_, console_.uses_screen,
                                         [this](const std::string& name) { visit_student(name); }),
              .runs_by_itself = true,
              .refresh_at = next_look_};
    const std::string link = link_at(*invitation_.page);
    menu.ways_in = {"Students:   " + link, "Big screen: " + link + "/screen"};
    if (list_.students.empty()) menu.code = link;  // Later the lists need its room.
    if (console_.uses_screen) {
      menu.buttons.push_back({"code", {"QR code"}, 'k', [this, link] {
                                show({.title = "Class " + title_, .ways_in = {link}, .code = link});
                              }});
    }
    if (const auto& page = invitation_.page_by_name) {
      menu.ways_in.push_back("By name:    " + link_at(*page));
    }
    if (list_.is_open) {
      menu.buttons.push_back({"close", {"Close hand-ins"}, 'c', [this] { ask("close"); }});
    } else {
      menu.note += ' ' + how_to_mark();
      menu.buttons.push_back({"open", {"Open hand-ins"}, 'o', [this] { ask("open"); }});
    }
    menu.buttons.push_back({"name", {"Hand over a name"}, 'h', [this] { hand_over_any(); }});
    return menu;
  }

  void show(const Menu& shown) {
    console_.choose_once([&] { return shown; });
  }

  void visit_student(const std::string& name) {
    const auto student = std::ranges::find(list_.students, name, &StudentLine::name);
    if (student == list_.students.end()) return;
    Section choices;
    const auto offer = [&](char key, const char* label, std::function<void()> action) {
      choices.items.push_back({label, {label}, key, std::move(action)});
    };
    if (student->is_removed) {
      offer('r', "Restore the name, with its hand-in", [&] { ask("restore " + name); });
    } else {
      offer('h', "Hand the name over to another device", [&] { hand_over(name); });
      offer('t', "Take it from the devices that have it, and hand it over", [&] {
        ask("revoke " + name);
        hand_over(name);
      });
      offer('x', "Remove the name from the ladder and the folder", [&] {
        ask("remove " + name);
        console_.news = name + " is removed. The uploads are kept, and you can restore the name.";
      });
    }
    show({.title = name,
          .note = fmt::format("{}. The latest: {}.", count_of(student->uploads, "upload"),
                              latest_news(*student)),
          .sections = {choices}});
  }

  /// A student who is in no list may have taken their name by playing a game.
  void hand_over_any() {
    const auto name = console_.ask_name("Hand over a name", "Which name?");
    if (!name) return;
    if (name_key(name_or_guest(*name)) == name_key(guest_name)) {
      throw std::runtime_error("Guest is nobody's name.");
    }
    hand_over(*name);
  }

  void hand_over(const std::string& name) {
    const std::string code = server_.hand_over(name);
    const std::string link = link_at(*invitation_.page) + "#code=" + code;
    show({.title = "Hand over " + name,
          .note = "Whoever uses this code in the next ten minutes gets the name, and sees its "
                  "uploads. It works once.",
          .buttons = {{"done", {"Done"}, 'd', [] {}}},
          .ways_in = {"Code: " + code, "Link: " + link},
          .code = link});
  }

  bool may_leave() {
    if (!console_.input.is_terminal()) return true;
    bool agrees = false;
    const Section answers{
        .items = {{"no", {"No"}, 'n', [] {}}, {"yes", {"Yes"}, 'y', [&] { agrees = true; }}}};
    show({.title = "Class " + title_,
          .note = "Stop the class? Nobody can hand in until you start it again.",
          .sections = {answers}});
    return agrees || console_.input.has_ended();
  }

  Console& console_;
  HostedServer& server_;
  std::string title_;
  std::string marking_;
  Invitation invitation_;
  ClassList list_;
  Time next_look_;
};

}  // namespace

void teach_class(Console& console, HostedServer& server, const std::string& title,
                 const std::string& marking) {
  TeachersDesk(console, server, title, marking).stay();
}

}  // namespace ttt::client
