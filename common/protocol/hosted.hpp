// What `ttt host` and the server that it starts tell each other. Both come from one build, so this
// is no part of the public protocol.
//
// The server writes notices on its standard output, one to a line: first Started, and Failed if
// it has to stop. It stops when its standard input ends, and takes these lines there:
//
//   others TOKEN    is answered with Others. The token is that of the host's own seat, or is empty
//   claims          is answered with Claims
//   give ID         gives that claimant the name that they asked for
//
// A class's server takes these too, and answers each with ClassList once the disk has the change:
//
//   class           changes nothing
//   open, close     its hand-ins
//   remove NAME, restore NAME, revoke NAME
//   hand-over NAME  is answered with HandOverCode instead
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/protocol/class_work.hpp"
#include "common/protocol/writer.hpp"

namespace ttt::protocol::hosted {

/// The option that makes ttt-server behave so.
inline constexpr std::string_view option = "--hosted";

struct Started {
  static constexpr std::string_view type = "started";
  std::string own_address;  ///< Where this machine reaches the server, without the port.
  std::uint16_t port = 0;
  std::vector<std::string> addresses;  ///< Where friends reach it, the likeliest first.
  bool serves_page = true;
  std::vector<std::string> warnings;  ///< Sentences for the host, such as that discovery is off.
  bool operator==(const Started&) const = default;
};

void fields(auto& field, Is<Started> auto& started) {
  field("own_address", started.own_address);
  field("port", started.port);
  field("addresses", started.addresses);
  field("serves_page", started.serves_page);
  field("warnings", started.warnings);
}

/// Who would be cut off if the server stopped now, leaving out the host's own room.
struct Others {
  static constexpr std::string_view type = "others";
  int playing = 0;  ///< Open matches with somebody in them.
  int waiting = 0;  ///< People who wait for an opponent, in a room or at a party.
  bool operator==(const Others&) const = default;
};

void fields(auto& field, Is<Others> auto& others) {
  field("playing", others.playing);
  field("waiting", others.waiting);
}

/// Somebody who asked for a name that is another key's, and so plays under a numbered one.
struct Claim {
  std::int64_t id = 0;
  std::string name;
  std::string wanted;
  bool operator==(const Claim&) const = default;
};

void fields(auto& field, Is<Claim> auto& claim) {
  field("id", claim.id);
  field("name", claim.name);
  field("wanted", claim.wanted);
}

/// The latest few, newest first.
struct Claims {
  static constexpr std::string_view type = "claims";
  std::vector<Claim> claims;
  bool operator==(const Claims&) const = default;
};

void fields(auto& field, Is<Claims> auto& list) { field("claims", list.claims); }

/// What a teacher sees of one student.
struct StudentLine {
  std::string name;
  bool is_removed = false;
  int uploads = 0;
  std::int64_t last_upload = 0;  ///< Seconds since 1970.
  bool is_being_judged = false;
  std::optional<int> handed_in;  ///< Which of the uploads, from 1.
  std::optional<int> rating;
  int failures = 0;   ///< Since the hand-in.
  std::string fault;  ///< Of the last of those.
  bool operator==(const StudentLine&) const = default;
};

void fields(auto& field, Is<StudentLine> auto& student) {
  field("name", student.name);
  field.flag("removed", student.is_removed);
  field("uploads", student.uploads);
  field("last_upload", student.last_upload);
  field.flag("being_judged", student.is_being_judged);
  field("handed_in", student.handed_in);
  field("rating", student.rating);
  field("failures", student.failures);
  field("fault", student.fault);
}

struct ClassList {
  static constexpr std::string_view type = "class";
  std::string id;  ///< The secret in its link.
  bool is_open = true;
  work::Rules rules;
  std::vector<StudentLine> students;  ///< In order of name.
  bool operator==(const ClassList&) const = default;
};

void fields(auto& field, Is<ClassList> auto& list) {
  field("id", list.id);
  field("open", list.is_open);
  field("rules", list.rules);
  field("students", list.students);
}

struct HandOverCode {
  static constexpr std::string_view type = "code";
  std::string code;
  bool operator==(const HandOverCode&) const = default;
};

void fields(auto& field, Is<HandOverCode> auto& made) { field("code", made.code); }

struct Failed {
  static constexpr std::string_view type = "failed";
  std::string reason;
  bool operator==(const Failed&) const = default;
};

void fields(auto& field, Is<Failed> auto& failed) { field("reason", failed.reason); }

using Notice = std::variant<Started, Others, Claims, ClassList, HandOverCode, Failed>;

}  // namespace ttt::protocol::hosted
