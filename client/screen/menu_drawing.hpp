#pragma once

#include <string>
#include <string_view>

#include "client/lobby/menu.hpp"
#include "client/screen/canvas.hpp"

namespace ttt::client::screen {

/// A click on an item gives its id. These are the menu's other targets.
inline constexpr std::string_view back_target = "back";
inline constexpr std::string_view above_target = "above";
inline constexpr std::string_view below_target = "below";
std::string option_target(const lobby::Item& item, std::size_t option);

/// `scrolled` counts the rows hidden above the window. It changes to keep the selection in view.
void draw_menu(Canvas& canvas, const lobby::Menu& menu, const lobby::Visit& visit, int& scrolled);

}  // namespace ttt::client::screen
