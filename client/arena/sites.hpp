// How course sites name the files in an export: whose each is, and from which attempt.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "client/sandbox/files.hpp"

namespace ttt::client {

struct Site {
  /// Which group of the pattern holds each part of an Upload, or 0 if none does.
  struct Groups {
    int student = 0;
    int id = 0;
    int late = 0;
    int attempt = 0;
    int number = 0;
    int file = 0;
  };

  std::string_view name;
  const char* pattern;
  Groups groups;
  std::string_view id_column;  ///< In its gradebook, if that has the same ids.
  std::string_view id_prefix;  ///< What stands before an id there.
};

/// Null if there is none.
const Site* site_named(std::string_view name);

/// A file or folder of an export.
struct Upload {
  const Site* site = nullptr;
  std::filesystem::path path;
  std::string student;
  std::string id;
  std::string key;  ///< What tells students apart: the id, with Blackboard's title in front.
  bool is_id_a_guess = false;  ///< Nothing said where that title ends.
  bool is_late = false;
  std::string attempt;  ///< Its time, in a form that sorts.
  std::string number;   ///< Canvas numbers every file, the latest highest.
  /// The name that the student gave it. Empty for a folder of their files, or the site's receipt.
  std::string file;

  /// `file` without what Canvas or a browser adds to a name that was used before.
  std::string first_name() const;
};

/// For each path, what it is if a site named it. Of two patterns that fit a name, the one that fits
/// more of the others counts, so a student cannot pass for another by what they call a file.
std::vector<std::optional<Upload>> uploads_among(const FilePaths& paths);

/// The username in each of Blackboard's keys whose title is shown by the `usernames` that some of
/// them end in. Those are in lower case.
std::map<std::string, std::string> usernames_in(const std::set<std::string>& keys,
                                                const std::set<std::string>& usernames);

/// What a folder of hand-ins shows. A name that a site gave may begin with a dot, as a student's
/// may.
FilePaths entries_of_a_class(const std::filesystem::path& folder);

/// Whether a site named most of what the folder shows, or all of it that could be a hand-in.
bool is_an_export(const std::filesystem::path& folder);

}  // namespace ttt::client
