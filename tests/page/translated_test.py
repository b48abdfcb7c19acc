"""The page in other languages than English."""

import unittest

from browsers import PHONE, only_chromium
from page_support import PageTest
from selenium.webdriver.support.select import Select


@only_chromium
class Translated(PageTest):
    def test_it_follows_the_browser_until_a_language_is_chosen_and_keeps_the_seat(self):
        self.page.new_tab()
        self.browser.execute_cdp_cmd("Emulation.setUserAgentOverride", {
            "userAgent": self.page.run("return navigator.userAgent"), "acceptLanguage": "nl,de-AT"})
        ada = self.peer("Ada", room="den")
        self.visit("/r/den", "N" * 33)
        self.page.expect("Der Name ist zu lang: höchstens 32 Zeichen.")
        self.page.give_name("Lin")
        self.page.expect("Ada ist am Zug")
        self.assertEqual(self.page.run("""return performance.getEntriesByType("resource")
            .flatMap(({ name }) => name.match(/\\w+\\.json$/) ?? [])"""), ["de.json"])

        self.page.press("Lobby")
        self.page.load(lambda: Select(self.page.find(".language")).select_by_value("ar"))
        ada.play("TL")
        self.page.press("رجوع")
        self.page.expect("دورك", "#headline")
        left = [self.page.box(part)["x"] for part in
                ('[data-square="TL"]', '[data-square="TR"]', "#nav-games", "#nav-lobby")]
        self.assertEqual((left[0] < left[1], left[2] < left[3]), (True, True))
        self.assertEqual(self.page.run("return document.documentElement.scrollWidth"), PHONE[0])
        self.page.play("CC")


if __name__ == "__main__":
    unittest.main()
