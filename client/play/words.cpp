#include "client/play/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

enum class Place : std::uint8_t { anywhere, practice, remote, claim };

struct Spelling {
  Word word;
  std::string_view name;
  Place place;
  std::string_view help;  ///< Empty for one that is not listed.

  bool suits(const View& view) const {
    if (place == Place::practice) return view.is_practice;
    if (place == Place::claim) return view.claim.has_value();
    return place == Place::anywhere || !(view.is_local || view.in_party);
  }
};

constexpr std::array<Spelling, 17> spellings{{
    {Word::help, "help", Place::anywhere, ""},
    {Word::help, "?", Place::anywhere, ""},
    {Word::say, "say", Place::remote, "chat"},
    {Word::mute, "mute", Place::remote, "hide other people's chat, until you type unmute"},
    {Word::unmute, "unmute", Place::remote, ""},
    {Word::hint, "hint", Place::practice, "ask for a good move"},
    {Word::undo, "undo", Place::practice, "take back your last move"},
    {Word::review, "review", Place::anywhere, "go through the game when it is over"},
    {Word::resign, "resign", Place::anywhere, "give up this game"},
    {Word::new_match, "new", Place::remote, "leave this match, and start another"},
    {Word::name, "name", Place::remote, "choose another name, or get yours from another device"},
    {Word::me, "me", Place::remote, ""},
    {Word::code, "code", Place::remote, ""},
    {Word::give, "give", Place::claim, "give back the name that somebody asked for, or: ignore"},
    {Word::ignore, "ignore", Place::claim, ""},
    {Word::quit, "quit", Place::anywhere, "leave the match (Ctrl-C keeps it, to carry on later)"},
    {Word::quit, "exit", Place::anywhere, ""},
}};

}  // namespace

std::optional<Word> word_in(std::string_view line) {
  const std::string typed = lowercase(line);
  if (typed.starts_with("say ")) return Word::say;
  if (typed.starts_with("name ")) return Word::name;
  if (typed.starts_with("code ")) return Word::code;
  const auto* found = std::ranges::find(spellings, typed, &Spelling::name);
  return found == spellings.end() ? std::nullopt : std::optional(found->word);
}

std::string_view text_after_word(std::string_view line) {
  return trim_spaces(line.substr(std::min(line.find(' '), line.size())));
}

std::optional<std::string> why_unavailable(Word word, const View& view) {
  const Spelling& spelling = *std::ranges::find(spellings, word, &Spelling::word);
  if (spelling.suits(view)) return std::nullopt;
  if (spelling.place == Place::claim) return "Nobody is asking you for a name.";
  if (view.in_party) return fmt::format("There is no \"{}\" in a party's game.", spelling.name);
  if (word == Word::say) return "There is nobody to chat with in a local game.";
  return fmt::format(
      "\"{}\" is for {} only.", spelling.name,
      view.is_local ? "games on a server" : "local games and games against the computer");
}

std::optional<bool> answer_in(std::string_view line) {
  const std::string typed = lowercase(line);
  if (typed == "y" || typed == "yes") return true;
  if (typed == "n" || typed == "no") return false;
  return std::nullopt;
}

std::optional<Cell> leading_cell(std::string_view text) {
  const auto words = split_words(text);
  const auto row = words.size() >= 2 ? parse_int(words[0]) : std::nullopt;
  const auto col = words.size() >= 2 ? parse_int(words[1]) : std::nullopt;
  return row && col ? std::optional(Cell{.row = *row, .col = *col}) : std::nullopt;
}

bool is_prose(std::string_view line) {
  // Squares have two letters, and people also try M for the middle.
  return line.size() > 1 && std::ranges::any_of(split_words(line), [](std::string_view piece) {
           const std::string letters = uppercase(piece);
           return letters.find_first_not_of("0123456789+-") != std::string::npos &&
                  (letters.find_first_not_of("TCBLRM0123456789") != std::string::npos ||
                   letters.size() == 3);
         });
}

std::string advice_on(std::string_view line, const View& view) {
  std::vector<std::string> names;
  for (const Spelling& spelling : spellings) {
    if (spelling.suits(view)) names.emplace_back(spelling.name);
  }
  if (const auto nearest = nearest_word(lowercase(line), names)) {
    return fmt::format("Did you mean {}?", *nearest);
  }
  if (view.is_local || view.in_party) return "Type help for the commands.";
  constexpr std::size_t short_remark = 20;
  return "To chat, type: say " + (line.size() <= short_remark ? printable(line) : "TEXT");
}

std::string help_text(const View& view) {
  const Variant* variant = view.state ? view.state->variant() : nullptr;
  std::string text;
  if (variant) text = fmt::format("{}\n{}\n", variant->rules, variant->ending);
  if (view.uses_grid()) {
    text += fmt::format("A move is a row and a column, each from 0 to {}.", variant->side - 1);
  } else {
    text += "A square is a row (T, C or B) and then a column (L, C or R), such as TL.";
    if (variant && !variant->has_one_board()) {
      text += "\nWhen the board is forced, the square alone will do.";
    }
  }
  for (const Spelling& spelling : spellings) {
    if (spelling.help.empty() || !spelling.suits(view)) continue;
    text += fmt::format("\n  {:<11}{}", spelling.word == Word::say ? "say TEXT" : spelling.name,
                        spelling.help);
  }
  return text;
}

}  // namespace ttt::client
