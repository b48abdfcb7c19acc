#include "client/commands/visiting.hpp"

#include <filesystem>
#include <memory>

#include "client/commands/hosted_server.hpp"
#include "client/commands/playing.hpp"
#include "client/lobby/line_interface.hpp"
#include "client/lobby/places.hpp"
#include "client/screen/screen_interface.hpp"
#include "common/system/os.hpp"

namespace ttt::client {
namespace {

class ConsoleMatches final : public lobby::Matches {
 public:
  explicit ConsoleMatches(Console& console) : console_(console) {}

  std::string host(const std::string& name, const protocol::Join& join) override {
    return news_of(host_match(console_, {.name = name, .join = join}));
  }

  std::string join(const net::Address& server, const std::string& name,
                   const protocol::Join& join) override {
    return news_of(join_match(console_, server, name, join));
  }

  std::string watch(const net::Address& server, const std::string& name,
                    const std::optional<std::string>& room) override {
    return news_of(watch_match(console_, server, name, room));
  }

  std::string play_here(const std::string& name, const protocol::Join& join) override {
    return news_of(play_locally(
        console_, {.name = join.computer ? std::optional(name) : std::nullopt, .join = join}));
  }

  std::vector<Unfinished> unfinished() override {
    std::vector<Unfinished> all;
    for (const client::Unfinished& match : unfinished_matches()) {
      all.push_back({match.description, [this, match] { return news_of(match.resume(console_)); }});
    }
    return all;
  }

  bool has_hosted() override {
    std::error_code unknown;
    return std::filesystem::exists(host_database(protocol::default_port), unknown);
  }

  void with_own_server(const std::function<void(const net::Address&)>& use) override {
    const HostedServer server(
        console_.loop,
        {"--bind=127.0.0.1", "--port=0", "--db=" + host_database(protocol::default_port).string()});
    use({.host = "127.0.0.1", .port = server.started().port});
  }

 private:
  /// A menu on the full screen covers the match's last lines, so it repeats them.
  std::string news_of(const Parting& parting) {
    print_notes(console_, parting);
    if (!console_.uses_screen()) return "";
    std::string news = parting.summary;
    for (const std::string& note : parting.notes) news += (news.empty() ? "" : " ") + note;
    return news;
  }

  Console& console_;
};

}  // namespace

void visit(Console& console, const std::optional<std::string>& typed_name,
           const std::function<void(lobby::Visitor&)>& place, ReplayOptions replays) try {
  replays.style = console.style;
  std::unique_ptr<lobby::Interface> interface;
  if (console.uses_screen()) {
    interface = std::make_unique<screen::ScreenInterface>(console.loop, replays);
  } else {
    interface = std::make_unique<lobby::LineInterface>(console.loop, console.input, console.style);
  }
  ConsoleMatches matches(console);
  lobby::Visitor visitor{console.loop, *interface, matches,
                         player_name(typed_name ? typed_name : lobby::remembered_name())};
  place(visitor);
} catch (const Interrupted&) {
  return;
}

}  // namespace ttt::client
