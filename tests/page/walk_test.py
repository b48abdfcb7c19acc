"""Two people tap, go back and forth, reload, open tabs and lose their connections, at random.

TTT_WALK_SEED and TTT_WALK_STEPS choose another walk.
"""

import json
import os
import random
import time
import unittest

from browsers import PHONE, script_errors, start_browser
from page_support import Page, PageTest, eventually

SEED = int(os.environ.get("TTT_WALK_SEED", "1"))
STEPS = int(os.environ.get("TTT_WALK_STEPS", "120"))
# The buttons by which a person means to give up a seat or a game. In a game, only the dialog's do.
CONSENT_IN_A_GAME = {"dialog: Leave", "dialog: Resign"}
CONSENT = CONSENT_IN_A_GAME | {"Leave", "dialog: Stop waiting", "dialog: End match"}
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

    def tap(self, chance, times):
        controls = [(element, label) for element, label in self.page.run(CONTROLS)
                    if label not in ("Take the other seat", "Computer", "Change your name:")]
        label = chance.choice(sorted({label for _, label in controls}))
        element = chance.choice([each for each, its in controls if its == label])
        # The page may have changed by itself meanwhile, and then the tap is not made.
        point = self.page.spot(element)
        if point:
            self.page.tap_at(point, times)
        return label if point else "nothing"

    def tickets(self):
        saved = self.page.run("return Object.entries(localStorage)")
        return [json.loads(value)["seat"] for key, value in saved if key.startswith("seat:")]


class Walk(PageTest):
    has_second_try = False  # A seat that is lost once in a while is just what it looks for.

    def seats(self, onlooker):
        """For each room with a name that lasts, its players and whether a game is in play."""
        return {room["room"]: (set(room["players"].values()), room["status"] == "playing")
                for room in onlooker.ask("rooms")["rooms"]["rooms"]
                if room["players"]["O"] or not room.get("quick")}

    def test_no_seat_is_lost_without_consent_and_none_is_stranded(self):
        chance = random.Random(SEED)
        other = self.enterContext(start_browser(PHONE))
        walkers = [Walker("Ada", self.browser, self.origin), Walker("Lin", other, self.origin)]
        onlooker = self.peer("Sam")
        links = ["/", "/r/den", "/r/table-000000"]
        seats, story, shared = {}, [], set()
        for _ in range(STEPS):
            walker = chance.choice(walkers)
            story.append((walker.name, walker.step(chance, links)))
            time.sleep(0.15)
            before, seats = seats, self.seats(onlooker)
            # A leave that was made offline arrives a few steps later.
            acts = {act for _, act in story[-4:]}
            for room, (players, is_playing) in before.items():
                if not players - {None} <= seats.get(room, (set(),))[0]:
                    self.assertTrue(acts & (CONSENT_IN_A_GAME if is_playing else CONSENT), story)
            for game in onlooker.ask("history")["history"]["games"]:
                if game["result"]["reason"] == "resign" and game["id"] not in shared:
                    self.assertIn("dialog: Resign", acts, story)
                shared.add(game["id"])
            links += [f"/r/{room}" for room in seats if f"/r/{room}" not in links]
            shared |= {room for room, (players, _) in seats.items() if None not in players}
            for each in walkers:
                self.assert_holds_its_seats(each, onlooker, story)

        self.assertTrue(shared, "This walk never began a match; choose another seed.")
        for walker in walkers:
            self.assert_is_led_to_its_seat(walker, onlooker)
        self.assertEqual(script_errors(other), [])

    def rooms_of(self, walker, onlooker):
        return {room for room, (players, _) in self.seats(onlooker).items()
                if walker.name in players}

    def assert_holds_its_seats(self, walker, onlooker, story):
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
