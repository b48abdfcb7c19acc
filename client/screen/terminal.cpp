#include "client/screen/terminal.hpp"

#include <langinfo.h>
#include <sys/ioctl.h>

#include <clocale>
#include <stdexcept>

#include "client/system/line_input.hpp"
#include "common/system/environment.hpp"

#define NCURSES_NOMACROS
#include <curses.h>
#include <termcap.h>

namespace ttt::client::screen {
namespace {

using Kind = Key::Kind;

constexpr wint_t control(char letter) { return static_cast<wint_t>(letter - 'A' + 1); }

/// Mid-tones on the terminal's own background, which read on light and dark alike.
bool set_up_colours() {
  if (environment("NO_COLOR") || !has_colors() || start_color() == ERR ||
      use_default_colors() == ERR) {
    return false;
  }
  const auto define = [](Colour colour, short of_256, short of_8) {
    init_pair(static_cast<short>(colour), COLORS >= 256 ? of_256 : of_8, -1);
  };
  define(Colour::x, 32, COLOR_CYAN);
  define(Colour::o, 166, COLOR_MAGENTA);
  define(Colour::alert, 197, COLOR_RED);
  return true;
}

attr_t attributes_of(const Look& look) {
  return (look.bold ? A_BOLD : 0) | (look.dim ? A_DIM : 0) | (look.reverse ? A_REVERSE : 0);
}

void follow_window_size() {
  winsize size{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0) {
    resize_term(size.ws_row, size.ws_col);
  }
  clearok(curscr, TRUE);
}

/// Gives the terminal back, stops as Ctrl-Z would have, and returns when the shell says fg.
void suspend() {
  endwin();
  const auto handler = std::signal(SIGTSTP, SIG_DFL);
  static_cast<void>(std::raise(SIGTSTP));
  static_cast<void>(std::signal(SIGTSTP, handler));
}

std::optional<Key> function_key(wint_t code) {
  switch (code) {
    case KEY_UP:
      return Key{Kind::up};
    case KEY_DOWN:
      return Key{Kind::down};
    case KEY_LEFT:
      return Key{Kind::left};
    case KEY_RIGHT:
      return Key{Kind::right};
    case KEY_HOME:
      return Key{Kind::home};
    case KEY_END:
      return Key{Kind::end};
    case KEY_ENTER:
      return Key{Kind::enter};
    case KEY_BACKSPACE:
      return Key{Kind::backspace};
    default:
      return std::nullopt;
  }
}

std::optional<Key> character_key(wint_t code) {
  constexpr wint_t escape = 27;
  constexpr wint_t rubout = 127;
  if (code == '\n' || code == '\r') return Key{Kind::enter};
  if (code == rubout || code == control('H')) return Key{Kind::backspace};
  if (code == escape || code == control('U')) return Key{Kind::clear};
  if (code == control('D')) return Key{Kind::end_of_input};
  if (code == control('L')) clearok(curscr, TRUE);
  if (code < ' ') return std::nullopt;
  return Key{.kind = Kind::character, .character = static_cast<char32_t>(code)};
}

}  // namespace

bool Terminal::is_available() {
  const auto name = environment("TERM");
  return ::isatty(STDIN_FILENO) == 1 && ::isatty(STDOUT_FILENO) == 1 && name &&
         tgetent(nullptr, name->c_str()) == 1 && tigetstr("cup") != nullptr;
}

// The signals are caught first, so that ncurses leaves them alone.
Terminal::Terminal() : signals_({SIGWINCH, SIGTSTP}) {
  static_cast<void>(std::setlocale(LC_CTYPE, ""));
  unicode_ = std::string_view(nl_langinfo(CODESET)) == "UTF-8";
  screen_ = newterm(nullptr, stdout, stdin);
  if (!screen_) {
    throw std::runtime_error("Cannot use this terminal for a full screen; try --plain.");
  }
  cbreak();
  noecho();
  keypad(stdscr, TRUE);
  nodelay(stdscr, TRUE);
  set_escdelay(50);
  mousemask(BUTTON1_PRESSED, nullptr);
  mouseinterval(0);
  colour_ = set_up_colours();
}

Terminal::~Terminal() {
  flushinp();  // What was typed for the game must not reach the shell.
  endwin();
  delscreen(screen_);
}

void Terminal::show(const Scene& scene) {
  const Size size{.width = getmaxx(stdscr), .height = getmaxy(stdscr)};
  shown_ = draw(scene, size, unicode_);
  erase();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Canvas::Tile& tile = shown_.at({x, y});
      attr_set(attributes_of(tile.look), colour_ ? static_cast<short>(tile.look.colour) : short{0},
               nullptr);
      mvaddstr(y, x, tile.text.c_str());
    }
  }
  curs_set(shown_.caret && move(shown_.caret->y, shown_.caret->x) == OK ? 1 : 0);
  refresh();
}

bool Terminal::wait(int other_descriptor, std::optional<Clock::time_point> deadline) {
  wait_for({STDIN_FILENO, signals_.descriptor(), other_descriptor}, deadline);
  for (const int signal : signals_.take()) {
    if (Signals::asks_to_end(signal)) return false;
    if (signal == SIGTSTP) suspend();
    follow_window_size();
  }
  return !terminal_has_vanished();
}

std::optional<Key> Terminal::next_key() {
  wint_t code = 0;
  for (int kind = get_wch(&code); kind != ERR; kind = get_wch(&code)) {
    std::optional<Key> key;
    if (kind != KEY_CODE_YES) {
      key = character_key(code);
    } else {
      key = code == KEY_MOUSE ? read_mouse() : function_key(code);
    }
    if (key) return key;
  }
  return std::nullopt;
}

std::optional<Key> Terminal::read_mouse() const {
  MEVENT event{};
  // A press and its release may be waiting together, and the newest comes out first.
  while (getmouse(&event) == OK) {
    if ((event.bstate & BUTTON1_PRESSED) == 0) continue;
    if (const auto cell = shown_.target_at({event.x, event.y})) {
      return Key{.kind = Kind::click, .clicked = cell};
    }
  }
  return std::nullopt;
}

}  // namespace ttt::client::screen
