// QR codes for a terminal.
#pragma once

#include <string>
#include <vector>

namespace ttt {

/// The code as rows of half blocks, one column and half a row for each of its squares.
///
/// Draw the rows black on white whatever the terminal's own colours, since many scanners do not
/// read an inverted code. They include a white margin. Up to 53 bytes of text take at most 33
/// columns by 17 rows, and up to 78 bytes 37 by 19. Throws if the text is too long for any code.
std::vector<std::string> qr_rows(const std::string& text);

/// The same rows as lines to print, with the escape sequences that make them black on white.
std::string qr_lines(const std::string& text);

}  // namespace ttt
