"""Two people tap, go back and forth, reload, open tabs and lose their connections, at random.

TTT_WALK_SEED and TTT_WALK_STEPS choose another walk.
"""

import collections
import itertools
import json
import os
import random
import unittest

from browsers import PHONE, script_errors, start_browser
from page_support import Page, PageTest, eventually
from selenium.common.exceptions import StaleElementReferenceException

SEED = int(os.environ.get("TTT_WALK_SEED", "1"))
STEPS = int(os.environ.get("TTT_WALK_STEPS", "120"))
# The buttons by which a person means to give up a seat; and a game, by its result's reason.
CONSENT_TO_LEAVE = {"Leave", "dialog: Leave", "dialog: Stop waiting", "dialog: End match"}
CONSENT_TO_LOSE = {"left": "dialog: Leave", "resign": "dialog: Resign"}
# A party that is started closes its rooms by itself.
NOT_TAPPED = {"Take the other seat", "Computer", "Change your name:", "Start"}
CONTROLS = """
    const controls = shown("a, button:not([aria-disabled=true])", dialog ?? document);
    return controls.map((each) => [each, each.dataset.square ? "square" :
        (dialog ? "dialog: " : "") + each.innerText.trim().split("\\n")[0]]);"""


class Walker:
    def __init__(self, name, browser, origin):
        self.name, self.browser, self.origin = name, browser, origin
        self.page = Page(browser)
        browser.get(origin)
        self.page.give_name(name)
        self.page.expect("Quick match")

    def step(self, chance, links):
        """Does one thing, and says what."""
        kind = chance.choices(["tap", "double tap", "back", "forward", "reload", "link", "tab",
                               "drop"], [10, 5, 2, 1, 1, 2, 1, 1])[0]
        tabs = self.browser.window_handles
        if kind in ("tap", "double tap"):
            return self.tap(chance, 1 + (kind == "double tap"))
        if kind in ("back", "forward"):
            getattr(self.browser, kind)()
        elif kind == "reload":
            self.page.reload()
        elif kind == "drop":
            self.browser.network.cut()
        elif kind == "tab" and len(tabs) > 1:
            self.browser.switch_to.window(chance.choice(tabs))
        else:
            if kind == "tab":
                self.page.new_tab()
            self.browser.get(self.origin + chance.choice(links))
        if not self.browser.current_url.startswith(self.origin):
            self.browser.get(self.origin)  # Back went past the first page.
        return kind

    def wait_until_ready(self):
        eventually(lambda: self.page.run("""
            return !document.body.matches(".offline, [data-section=loading]") &&
                !sessionStorage.leaving"""))

    def tap(self, chance, times):
        controls = [(element, label) for element, label in self.page.run(CONTROLS)
                    if label not in NOT_TAPPED]
        if not controls:
            return "nothing"
        label = chance.choice(sorted({label for _, label in controls}))
        element = chance.choice([each for each, its in controls if its == label])
        # The page may have changed by itself meanwhile, and then the tap is not made.
        try:
            if not self.page.tap_if_there(element, times):
                return "nothing"
        except StaleElementReferenceException:
            return "nothing"
        return f"{label}, which asks" if label == "Leave" and self.page.shown("#dialog") else label

    def tickets(self):
        saved = self.page.run("return Object.entries(localStorage)")
        return [json.loads(value)["seat"] for key, value in saved if key.startswith("seat:")]


class Walk(PageTest):
    def seats(self, onlooker):
        """The players of each room with a name that lasts."""
        return {room["room"]: set(room["players"].values()) - {None}
                for room in onlooker.ask("rooms")["rooms"]["rooms"]
                if room["players"]["O"] or not room.get("quick")}

    def test_no_seat_is_lost_without_consent_and_none_is_stranded(self):
        self.restart_server("--grace", "3600")
        chance = random.Random(SEED)
        other = self.enterContext(start_browser(PHONE))
        walkers = [Walker("Ada", self.browser, self.origin), Walker("Lin", other, self.origin)]
        onlooker = self.peer("Sam")
        links = ["/", "/r/den", "/r/table-000000"]
        seats, story, given_up, have_met = {}, [], set(), False
        for count in itertools.count():
            if count >= STEPS and have_met:
                break
            self.assertLess(count, STEPS + 600, "The two never sat at one table.")
            walker = chance.choice(walkers)
            own_rooms = {ticket["room"] for ticket in walker.tickets()}
            act = walker.step(chance, links)
            story.append((walker.name, act))
            if act in CONSENT_TO_LEAVE:
                given_up |= own_rooms
            if act != "drop":  # Its next step may then be made offline.
                walker.wait_until_ready()

            before, seats = seats, self.seats(onlooker)
            for room, players in before.items():
                if not players <= seats.get(room, set()):
                    self.assertIn(room, given_up, story)
                    given_up.remove(room)
            self.assert_each_loss_was_meant(onlooker, story)
            links += [f"/r/{room}" for room in seats if f"/r/{room}" not in links]
            have_met = have_met or {"Ada", "Lin"} in seats.values()
            for each in walkers:
                self.assert_has_its_tickets(each, onlooker, story)

        for walker in walkers:
            self.assert_is_led_to_its_seat(walker, onlooker)
        self.assertEqual(script_errors(other), [])

    def rooms_of(self, walker, onlooker):
        return {room for room, players in self.seats(onlooker).items() if walker.name in players}

    def assert_each_loss_was_meant(self, onlooker, story):
        losses = collections.Counter(
            (game["players"]["X" if game["result"]["winner"] == "O" else "O"],
             CONSENT_TO_LOSE[game["result"]["reason"]])
            for game in onlooker.ask("history")["history"]["games"]
            if game["result"]["reason"] in CONSENT_TO_LOSE)
        self.assertLessEqual(losses, collections.Counter(story))

    def assert_has_its_tickets(self, walker, onlooker, story):
        try:
            eventually(lambda: self.rooms_of(walker, onlooker)
                       <= {ticket["room"] for ticket in walker.tickets()})
        except AssertionError:
            self.fail(f"{walker.name} has a seat and no ticket, after {story}")

    def assert_is_led_to_its_seat(self, walker, onlooker):
        for room in self.rooms_of(walker, onlooker):
            walker.page.new_tab()
            walker.browser.get(f"{self.origin}/r/{room}")
            eventually(walker.page.text, lambda text: "\nyou\n" in text or "This is your" in text)


if __name__ == "__main__":
    unittest.main()
