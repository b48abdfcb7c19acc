#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ttt {

using Row = std::vector<std::string>;

/// Lines up rows of text for a terminal. `first` aligns the first columns, with an `l` or an `r`
/// for each, and `rest` aligns the others.
std::string in_columns(const std::vector<Row>& rows, std::string_view first = "", char rest = 'l');

}  // namespace ttt
