#include "server/net/class_host.hpp"

#include <asio/post.hpp>
#include <asio/read_until.hpp>
#include <fmt/format.h>
#include <sys/prctl.h>

#include <chrono>
#include <csignal>
#include <future>
#include <stdexcept>
#include <utility>

#include "common/protocol/codec.hpp"
#include "common/text/unicode.hpp"
#include "server/net/host_pipe.hpp"

namespace ttt::server {

ClassHost::ClassHost(asio::io_context& io, const std::filesystem::path& folder, Server& server,
                     web::Site& site)
    : io_(io),
      server_(server),
      folder_(folder),
      worker_(io, protocol::work::descriptor),
      setup_(std::get<protocol::work::Setup>(
          take_line(asio::read_until(worker_, asio::dynamic_buffer(unread_), '\n')))),
      store_(folder),
      classroom_(store_, setup_, surroundings()),
      api_(classroom_, store_, surroundings(), server.store.server_id(), setup_.languages) {
  // Killing `ttt class` ends all writing in its folder at once, which the teacher may then move.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  site.open_class({classroom_.id(), [this](const auto& request) { return api_.answer(request); }});
  server.on_forget = [this](const auto& name) { classroom_.set_removed(name, true, [] {}); };
  server.on_revoke = [this](const auto& name) { classroom_.revoke(name); };
  read_outcome();
}

void ClassHost::obey(const std::string& verb, const std::string& name) {
  const auto tell_list = [this] { tell_host(classroom_.class_list()); };
  if (verb == "class") {
    tell_list();
  } else if (verb == "open" || verb == "close") {
    classroom_.set_open(verb == "open", tell_list);
  } else if (verb == "remove" || verb == "restore") {
    classroom_.set_removed(name, verb == "remove", tell_list);
  } else if (verb == "revoke") {
    server_.revoke(name);
    off_the_loop([tell_list] { return tell_list; });  // After the class's own write.
  } else if (verb == "hand-over") {
    tell_host(protocol::hosted::HandOverCode{server_.hand_over(name)});
  }
}

Surroundings ClassHost::surroundings() {
  using std::chrono::system_clock;
  Hub& hub = server_.hub;
  Switchboard& switchboard = server_.switchboard;
  return {.off_the_loop = [this](auto work) { off_the_loop(std::move(work)); },
          // The few tasks that can be out at once fit in the socket. If `ttt class` has gone, the
          // host's pipe is about to stop the server.
          .assign =
              [](const protocol::work::Message& task) {
                write_whole(protocol::work::descriptor, protocol::encode_work(task));
              },
          .now = [] { return system_clock::to_time_t(system_clock::now()); },
          .is_free_for = [&](auto name, auto& key) { return hub.names().is_free_for(name, key); },
          .belongs_to = [&](auto name, auto& key) { return hub.names().belongs_to(name, key); },
          .take_name =
              [&](auto name, auto& key) {
                switchboard.apply(hub.take_name(name, key, switchboard.now()));
              }};
}

/// If the disk fails, the server stops, as it does when it cannot store a move.
void ClassHost::off_the_loop(std::function<Afterwards()> work) {
  asio::post(disk_, [this, task = std::packaged_task<Afterwards()>(std::move(work))]() mutable {
    task();
    // The task goes back too, so that what it holds is destroyed on the loop.
    asio::post(io_, [this, done = std::move(task)]() mutable {
      Afterwards afterwards;
      try {
        afterwards = done.get_future().get();
      } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format(
            "The class in {} cannot be written ({}). All that students were told is safe. Free "
            "some space or mend the disk, and run this again.",
            printable(folder_.string()), printable(error.what())));
      }
      afterwards();
    });
  });
}

protocol::work::Message ClassHost::take_line(std::size_t size) {
  protocol::work::Message message = protocol::decode_work(unread_.substr(0, size));
  unread_.erase(0, size);
  return message;
}

void ClassHost::read_outcome() {
  const auto take = [this](asio::error_code ended, std::size_t size) {
    if (ended) {
      throw std::runtime_error("The class's bots can no longer be run. Run this command again.");
    }
    const protocol::work::Message outcome = take_line(size);
    if (const auto* game = std::get_if<protocol::work::Game>(&outcome)) {
      classroom_.take(*game);
    } else {
      classroom_.take(std::get<protocol::work::Verdict>(outcome));
    }
    read_outcome();
  };
  asio::async_read_until(worker_, asio::dynamic_buffer(unread_), '\n', take);
}

}  // namespace ttt::server
