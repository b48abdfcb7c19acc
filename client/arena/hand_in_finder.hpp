// The files that a class handed in: which of them are bots, and whose.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "client/arena/hand_in.hpp"
#include "client/arena/sites.hpp"

namespace ttt::client {

/// Finds the hand-ins among files, folders and archives, and changes none of them. A student who
/// handed in nothing like a bot has a hand-in with no start.
class HandInFinder {
 public:
  /// `mains` name files that start a bot. What is `shared` with every bot is no bot itself.
  HandInFinder(std::vector<std::string> mains, std::vector<std::string> shared)
      : mains_(std::move(mains)), shared_(std::move(shared)) {}

  /// The hand-in that each file is, and those that each folder or export holds, in order of name.
  /// Throws std::runtime_error if the only path is an archive that cannot be unpacked.
  std::vector<HandIn> find(const FilePaths& paths);

  /// The hand-in that a file is, or that one student's folder holds, if there is one.
  std::vector<HandIn> find_one(const std::filesystem::path& path);

  /// Sentences on what was passed over.
  std::vector<std::string> notes() const;

 private:
  bool find_in_named_archive(const std::filesystem::path& archive, FilePaths& before,
                             bool is_alone);
  void find_among(FilePaths paths, bool is_in_a_class);
  void find_in_path(const std::filesystem::path& path, bool is_in_a_class);
  void find_in_folder(const std::filesystem::path& folder, bool is_in_a_class);
  void find_in_uploads(std::vector<Upload> uploads, bool is_in_a_class);
  void enter(HandIn bot);

  HandIn as_one_hand_in(const std::filesystem::path& folder) const;
  bool is_shared(const std::filesystem::path& path) const;

  /// The path, with the export's name in place of the folder that it is unpacked in.
  std::string as_known(const std::filesystem::path& path) const;

  std::vector<std::string> mains_;
  std::vector<std::string> shared_;
  std::shared_ptr<const TemporaryFolder> export_;  ///< While one is being searched.
  std::filesystem::path export_name_;
  std::vector<HandIn> found_;
  std::vector<std::string> strays_;        ///< What is no student's.
  std::vector<std::string> lacking_main_;  ///< Students who have none of the mains.
  int folders_with_one_bot_ = 0;
};

}  // namespace ttt::client
