#pragma once

#include <string>
#include <vector>

#include "common/text/unicode.hpp"

namespace ttt::client {

/// The rows as a file that spreadsheets open. The first column holds names, which stay text there;
/// the others hold numbers or plain words.
std::string as_csv(std::vector<Row> rows);

}  // namespace ttt::client
