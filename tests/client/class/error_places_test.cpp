#include "client/class/error_places.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ttt::client {
namespace {

using testing::ElementsAre;

std::vector<std::string> places_in(std::string_view errors, const FilePaths& files) {
  std::vector<std::string> shown;
  for (const auto& place : error_places(errors, files)) {
    shown.push_back(fmt::format("{}:{}:{} {}", place.file, place.line, place.column.value_or(0),
                                place.message));
  }
  return shown;
}

TEST(ErrorPlaces, ACompilersErrorsComeInOrderWithoutItsNotes) {
  EXPECT_THAT(places_in("In file included from ./bot.cpp:1:\n"
                        "./lib/a.hpp:3:7: error: 'x' was not declared\n"
                        "    3 |   x = 1;\n"
                        "./bot.cpp:8:1: note: here\n"
                        "./bot.cpp:9:2: fatal error: gone\n"
                        "/usr/include/robot.cpp:4:1: error: not the student's\n",
                        {"bot.cpp", "lib/a.hpp"}),
              ElementsAre("lib/a.hpp:3:7 'x' was not declared", "bot.cpp:9:2 gone"));
}

TEST(ErrorPlaces, PythonsInnermostCallOfTheStudentsComesFirst) {
  EXPECT_THAT(places_in("Traceback (most recent call last):\n"
                        "  File \"/ttt/1-Ada/./bot.py\", line 30, in <module>\n"
                        "  File \"/ttt/1-Ada/lib/bot.py\", line 12, in choose\n"
                        "  File \"/usr/lib/python3.11/bot.py\", line 373, in choice\n"
                        "IndexError: empty\n",
                        {"bot.py", "lib/bot.py"}),
              ElementsAre("lib/bot.py:12:0 IndexError: empty", "bot.py:30:0 IndexError: empty"));
}

TEST(ErrorPlaces, AJavaFileIsFoundUnderItsClasssName) {
  EXPECT_THAT(places_in("Starter.java:3: error: ';' expected\n", {"mine.java"}),
              ElementsAre("mine.java:3:0 ';' expected"));
  EXPECT_THAT(places_in("Exception in thread \"main\" java.lang.Oops\n"
                        " at java.base/java.util.List.get(List.java:427)\n"
                        " at Starter.choose(Starter.java:17)\n",
                        {"Starter.java"}),
              ElementsAre("Starter.java:17:0 Exception in thread \"main\" java.lang.Oops"));
}

TEST(ErrorPlaces, NodeNamesALineOnce) {
  EXPECT_THAT(places_in("/ttt/1-Ada/a.js:2\n null.x\n\nTypeError: null\n"
                        "    at f (/ttt/1-Ada/a.js:2:7)\n    at node:internal/main:28:49\n",
                        {"a.js"}),
              ElementsAre("a.js:2:0 TypeError: null"));
}

TEST(ErrorPlaces, OtherWordsNameNoPlace) {
  EXPECT_THAT(places_in("bot.py\nbot.py:\nbot.py:-3\nbot.py:99999999999\nmybot.py:3\n", {"bot.py"}),
              testing::IsEmpty());
}

}  // namespace
}  // namespace ttt::client
