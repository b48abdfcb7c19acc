#pragma once

#include <map>
#include <string>

#include "client/play/interface.hpp"

namespace ttt::client::plain {

/// One menu as lines of text, from when it is first listed. It gives each item a number for good.
class MenuLines {
 public:
  /// The whole menu.
  std::string list(const Menu& menu);

  /// What has come, gone or changed since the menu was last told of; empty if nothing has.
  std::string changes(const Menu& menu);

  /// The item that this answer stands for, if it has been told of and is still there.
  const Item* find(const Menu& menu, const std::string& answer) const;

 private:
  std::string label_of(const Item& item);
  std::map<std::string, std::string> lines_of(const Menu& menu);

  std::map<std::string, std::string> labels_;  ///< By id.
  std::map<std::string, std::string> told_;    ///< Each item's line, by id.
  std::string note_;
  std::string trouble_;
  int numbers_given_ = 0;
};

}  // namespace ttt::client::plain
