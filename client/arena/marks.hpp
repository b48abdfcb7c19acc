// What a run with --against says of each student.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "client/arena/tournament.hpp"

namespace ttt::client {

/// Why a bot has no mark; or else what its teacher should know, such as its first kind of forfeit.
std::string note_on(const Results& results, std::size_t bot);

/// The standings, with the columns that marks add. The first row is the header.
std::vector<Row> rows_of_marks(const Results& results);

/// Those rows, and any `earlier` ones under other names, as one CSV in order of points.
std::string marks_csv(const Results& results, const std::vector<Row>& earlier = {});

}  // namespace ttt::client
