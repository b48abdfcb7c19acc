"""A party on phones and on the big screen."""

import csv
import os
import subprocess
import sys
import unittest
from pathlib import Path

from browsers import PHONE, PROJECTOR, only_chromium, resize, script_errors, start_browser
from page_support import PATIENCE, X_WINS, Page, PageTest, eventually

LAN_ADDRESS = "192.0.2.7"


class PartyTest(PageTest):
    def open_party(self, **rules):
        self.host = self.peer("Host")
        self.opened = self.host.ask("open_party", **{"variant": "classic", **rules})["party_opened"]
        return self.opened["party"]

    def steer(self, action, **fields):
        self.host.ask("steer", party=self.opened["party"], key=self.opened["key"], action=action,
                      **fields)

    def guest(self, name):
        peer = self.peer(name)
        peer.token = os.urandom(16).hex()
        peer.ask("enter", party=self.opened["party"], token=peer.token)
        return peer

    def doing(self):
        players = self.host.ask("follow", party=self.opened["party"])["party"]["players"]
        return {player["name"]: player["doing"] for player in players}

    def choose_for(self, name, label):
        """In the host's list of players."""
        self.page.press("Players")
        self.page.tap(lambda: eventually(lambda: self.page.run("""
            return shown(".roster button").find((each) => each.innerText === arguments[1] &&
                each.closest("li").getAttribute("aria-label") === arguments[0]);""", name, label)))

    def finish_with_winners(self, guests):
        """Each plays one game, which X wins, and the party ends."""
        self.steer("start")
        for guest in guests:
            eventually(lambda: "state" in guest.ask("ping"))
        for mark, square in ("X", "TL"), ("O", "CC"):
            for guest in guests:
                if guest.latest["joined"]["mark"] == mark:
                    guest.play(square)
                    if mark == "O":
                        guest.ask("resign")
        self.steer("end")

    def expect_doing(self, name, what):
        eventually(self.doing, lambda doing: doing.get(name) == what)


class Phone(PartyTest):
    def start_against_ada(self, **rules):
        """Ada has waited longest, and so is X."""
        party = self.open_party(**rules)
        ada = self.guest("Ada")
        self.visit(f"/p/{party.upper()}.", "Lin")
        self.page.expect("You're in")
        self.page.expect("Ada\nLin", "#party-names")
        self.page.run("""
            const signal = document.querySelector("#signal");
            new MutationObserver(() => (window.flashed ||= signal.textContent))
                .observe(signal, { childList: true });""")
        self.steer("start")
        flashed = eventually(lambda: self.page.run("return window.flashed"))
        self.assertIn("You are O, against Ada", flashed)
        return ada

    def test_a_name_is_all_that_it_takes_to_play_game_after_game(self):
        ada = self.start_against_ada(clock=600)
        self.page.expect(" left", "#rivalry")
        self.page.reload()
        with self.page.time_stopped():
            for ply, square in enumerate(X_WINS):
                (ada, self.page)[ply % 2].play(square)
            self.page.expect("Ada wins")
            self.page.expect("0 points · 2nd of 2 · next game in 5 s")
        self.page.expect("Waiting for an opponent")
        self.page.press("Review your last game")
        self.page.expect("These moves decided the game")
        ada.ask("enter", party=self.opened["party"], token=ada.token)
        self.page.play("CC")
        self.page.press("Resign", "Resign", "Rest")
        self.page.reload()
        self.page.expect("You are resting")
        self.expect_doing("Lin", "resting")
        self.page.press("Play on")
        self.expect_doing("Lin", "ready")
        self.page.look_away()
        self.expect_doing("Lin", "resting")
        self.page.look_away(False)
        self.expect_doing("Lin", "ready")

    def test_a_latecomer_is_told_why_it_waits_and_sees_a_game(self):
        party = self.open_party(clock=600)
        ada, _ = self.guest("Ada"), self.guest("Sam")
        self.steer("start")
        self.visit("/", "Lin")
        self.page.press("Join")
        self.page.expect("You get an opponent when a game ends.")
        eventually(lambda: "state" in ada.ask("ping"))
        ada.play("CC")
        self.page.expect_board("....X....")
        self.assertEqual(self.page.path(), f"/p/{party}")

    def test_whoever_lost_on_time_without_moving_rests(self):
        self.visit(f"/p/{self.open_party(clock=1)}", "Lin")
        self.expect_doing("Lin", "ready")  # Lin has waited longest, and so is to move.
        self.guest("Ada")
        self.steer("start")
        self.page.expect("You were away from your last game")
        self.page.expect("Your game against Ada ended before you had moved.", "#bulletin")
        self.assertEqual(self.doing()["Lin"], "resting")

    def test_another_game_and_the_party_each_ask_before_they_displace_the_other(self):
        party = self.open_party()
        self.visit(f"/p/{party}", "Lin")
        self.expect_doing("Lin", "ready")
        self.page.click("#rename")
        self.page.give_name("Linda")
        self.expect_doing("Linda", "ready")
        self.steer("rename", name="Linda", to="Lin")
        self.steer("start")
        self.page.expect("Lin", "#party-places .me")
        self.page.expect("Nobody else is here just now.")
        self.page.click("#rename")
        self.page.expect("Not during a party")
        self.page.press("OK", "Lobby", "Computer", "Start game", "Rest")
        self.page.expect("Your move")
        self.visit(f"/p/{party}")
        self.page.press("Keep playing", "Return", "Resign", "Resign")
        self.page.expect("You resigned")
        self.assertEqual(self.doing()["Lin"], "resting")
        self.visit(f"/p/{party}")
        self.expect_doing("Lin", "ready")

    def test_one_who_is_removed_in_a_game_is_told_so(self):
        self.start_against_ada(clock=600)
        self.steer("remove", name="Lin")
        self.page.expect("The host has removed you")

    def test_one_who_rests_is_told_of_a_removal_and_is_back_when_it_is_undone(self):
        self.visit(f"/p/{self.open_party()}", "Lin")
        self.page.expect("Lin", "#party-names .me")
        self.page.press("Rest")
        self.page.reload()
        self.page.expect("You are resting")
        self.steer("remove", name="Lin")
        self.page.expect("The host has removed you")
        self.steer("restore", name="Lin")
        self.page.expect("You're in")

    def test_one_who_was_cut_off_sees_no_clock_run_and_is_told_how_the_game_ended(self):
        ada = self.start_against_ada(clock=600)
        ada.play("TL")
        self.page.play("CC")
        with self.network.down():
            self.page.expect("–:––", ".player.X")
            ada.ask("resign")
        self.page.expect("You won your last game, against Ada.", "#bulletin")
        self.page.click("#bulletin-close")
        self.page.reload()
        self.page.expect("2 points · 1st of 2")
        self.assertEqual(self.page.shown("#bulletin"), [])

    @only_chromium
    def test_the_hosts_code_brings_a_game_to_a_new_phone_and_the_old_one_is_told(self):
        def code():
            self.steer("hand_over", name="Lin")
            return self.host.latest["code"]["code"]

        party = self.open_party(clock=600)
        old_phone, _ = self.guest("Lin"), self.guest("Ada")
        self.steer("start")
        eventually(lambda: "state" in old_phone.ask("ping"))
        old_phone.close()
        self.visit(f"/p/{party}", "Lin")
        self.page.press("That is me")
        self.page.enter("#code", code())
        self.page.play("CC")
        self.peer("Borrowed").ask("enter", party=party, token="b" * 32, code=code())
        self.page.expect("Your place is on another device")

    @only_chromium
    def test_a_video_keeps_the_screen_on_until_one_rests(self):
        def video():
            return self.page.run("""
                const { paused, muted, played } = document.querySelector("video");
                return { paused, muted, hasPlayed: played.length > 0 };""")

        self.visit(f"/p/{self.open_party()}", "Lin")
        eventually(video, lambda now: now == {"paused": False, "muted": False, "hasPlayed": True})
        self.page.press("Rest")
        eventually(lambda: video()["paused"])

    def test_a_browser_that_cannot_play_that_video_is_not_given_it(self):
        self.visit(f"/p/{self.open_party()}", "Lin")
        self.page.press("Rest", "Play on")
        self.expect_doing("Lin", "ready")
        eventually(lambda: self.page.run("""
            const video = document.querySelector("video");
            return Boolean(video.src) === Boolean(video.canPlayType("video/mp4"));"""))
        self.assertEqual(self.page.shown("#party-awake"), [])

    def test_one_who_is_elsewhere_at_the_end_is_led_to_the_results(self):
        self.visit(f"/p/{self.open_party()}", "Lin")
        self.page.press("Rest", "Lobby")
        self.page.reload()
        self.steer("end")
        self.page.expect("See the results", "#my-table")
        self.page.press("Return")
        self.page.expect("The party was called off")
        self.page.press("Lobby")
        self.assertEqual(self.page.shown("#my-table"), [])

    def test_each_refusal_is_in_words(self):
        self.visit("/p/nothing")
        self.page.expect("No such party")
        party = self.open_party()
        self.guest("Ada")
        self.visit(f"/p/{party}", "ADA")
        self.page.expect("Somebody in this party has that name.")
        self.page.press("Cancel", "Join the party")
        self.page.give_name("Lin")
        self.expect_doing("Lin", "ready")
        self.steer("remove", name="Lin")
        self.page.expect("The host has removed you")
        self.steer("end")
        self.page.run("localStorage.clear(); sessionStorage.clear()")
        self.page.reload()
        self.page.expect("The party was called off")
        self.assertEqual(self.page.shown(".podium li, .places li"), [])


class BigScreen(PartyTest):
    def test_the_host_opens_steers_and_plays_from_the_page(self):
        self.visit("/", "Lin")
        self.page.press("Party", "Classic", "1 min", "Open party")
        self.page.expect("Scan to play")
        self.opened = {"party": self.page.path().split("/")[2]}
        rude = "<img src=x>"
        for name in (rude, "Ada"):
            self.guest(name)
        self.page.reload()
        self.page.expect(rude, "#big-names")
        self.guest("Gone").close()
        self.page.find("#big-names .away")
        self.page.expect("2 players here")
        self.choose_for(rude, "Rename")
        self.page.enter("#dialog input", "ada")
        self.page.expect("Somebody in this party has that name.", "#dialog")
        self.page.enter("#dialog input", "Bea")
        self.page.expect("Bea", "#big-names")
        self.choose_for("Bea", "Remove")
        self.page.press("Remove")
        self.page.expect("1 player here")
        self.page.click("#toast")
        self.page.expect("Bea", "#big-names")
        self.page.press("Play too")
        self.page.expect("Here so far: 2")
        self.page.press("Start", "Arena", "Start")
        self.page.expect("Ada to move")
        self.browser.back()
        self.page.expect("Ada to move", "#my-table")
        self.page.press("End early", "Go on", "End early", "End the party")
        self.page.press("Stop the last games", "Stop them")
        self.page.expect("The party was called off")

    def test_the_key_leaves_the_address_bar_and_only_it_gives_the_buttons(self):
        party = self.open_party()
        self.visit(f"/p/{party}/screen")
        self.page.expect("Scan to play")
        self.assertEqual(self.page.shown("#big button, #name"), [])
        self.browser.get(f"{self.origin}/p/{party}/screen#{self.opened['key']}")  # Nothing loads.
        self.page.press("Start")
        self.page.expect("Nobody is here yet.", "#dialog")
        self.page.press("Start anyway")
        self.page.expect(" left")
        self.assertNotIn(self.opened["key"], self.browser.current_url + self.page.text())
        self.browser.get(f"{self.origin}/p/{party}/screen#{'0' * 32}")
        eventually(lambda: "#" not in self.browser.current_url)
        self.page.press("Host elsewhere", "Show the code")
        self.page.expect(f"{self.origin}/p/{party}/screen#{self.opened['key']}", "#dialog")

    def test_equals_share_a_place_and_whoever_has_no_game_has_none(self):
        party = self.open_party(clock=600)
        self.guest("Al").close()
        self.finish_with_winners([self.guest(name) for name in ("Bea", "Cy", "Di", "Ed")])
        self.visit("/?parties")
        self.page.expect("shared first place", "#finished-rows")
        self.page.click("#finished-rows a")
        self.page.find("#party-podium li")
        self.assertEqual(self.page.text("#party-places .place").split(), list("1133–"))
        self.assertEqual(self.page.text("#party-places li:last-child bdi"), "Al")
        self.page.press("Big screen")
        self.page.find("#big-podium li")
        self.assertEqual(self.page.path(), f"/p/{party}/screen")
        self.assertEqual(self.page.text("#big-podium strong").split(), ["1st", "3rd"])
        self.assertEqual(len(self.page.shown("#big-podium bdi")), 4)
        self.assertEqual(self.page.text("#big-rest :is(.place, bdi)").split(), ["–", "Al"])

    def test_it_fits_200_people_and_breaks_no_name(self):
        party = self.open_party(clock=600)
        for number in range(198):
            self.guest(f"Player{number}").close()
        finalists = [self.guest(name) for name in ("Grandma", "Mohammed" * 4)]
        self.visit(f"/p/{party}/screen")
        self.assert_all_200_are_whole()
        self.finish_with_winners(finalists)
        self.page.expect("1 won · 0 drawn · 0 lost", "#big-podium")
        self.assert_all_200_are_whole()

    def assert_all_200_are_whole(self):
        for size in (PROJECTOR, (1024, 768)):
            resize(self.browser, size)
            eventually(lambda: self.page.run("""
                return shown("#big bdi").filter((name) => {
                  const box = name.closest(".winners, .names, .places").getBoundingClientRect();
                  const { right, bottom } = name.getBoundingClientRect();
                  return name.getClientRects().length === 1 &&
                      right <= Math.min(innerWidth, box.right + 1) &&
                      bottom <= Math.min(innerHeight, box.bottom + 1);
                }).length"""), lambda count: count == 200)


@only_chromium
class Rounds(PartyTest):
    def news(self):
        return self.onlooker.ask("follow", party=self.opened["party"])["party"]

    def lin(self):
        return next(player for player in self.news()["players"] if player["name"] == "Lin")

    def play_until(self, wanted):
        """Everyone takes the first free square, and the guests are ready again at once."""
        def play_and_look():
            self.phone.run("shown('#table .square[aria-disabled=false]')[0]?.click()")
            for guest in self.guests:
                state = guest.ask("ping").pop("state", None)
                if state and state["status"] == "closed":
                    guest.ask("enter", party=self.opened["party"], token=guest.token)
                elif state and state["turn"] == guest.latest["joined"]["mark"]:
                    guest.ask("move", square=state["legal"][0])
            return wanted()

        eventually(play_and_look)

    def test_rounds_a_lost_phone_a_podium_and_a_second_party(self):
        party = self.open_party(clock=600)
        self.onlooker = self.peer("Onlooker")
        resize(self.browser, PROJECTOR)
        self.visit(f"/p/{party}/screen#{self.opened['key']}")
        self.phone = phone = Page(self.enterContext(start_browser(PHONE)))
        phone.browser.get(self.scan())
        phone.give_name("Lin")
        self.guests = [self.guest(name) for name in ("=1+1", "Zoë")]
        self.page.expect("3 players here")
        self.page.press("Start", "Start")
        self.page.expect("Round 1")
        self.page.expect("Ties go by the games between the tied players.")
        self.play_until(lambda: self.lin()["games"] >= 1)

        phone.browser.get(f"{self.origin}/icon.svg")
        phone.run("localStorage.clear(); sessionStorage.clear()")
        eventually(lambda: self.lin().get("away"))
        self.choose_for("Lin", "Hand over")
        self.page.find("#dialog .qr")
        (link,) = (each for each in self.scan().split() if "#code=" in each)
        phone.browser.get(link)
        phone.press("Take the place")
        phone.expect("Lin", "#my-name")
        self.assertNotIn("code", phone.browser.current_url)
        self.play_until(lambda: self.lin()["games"] >= 2)

        self.page.press("End early", "End the party")
        self.play_until(lambda: "Results" in self.page.text())
        players = self.news()["players"]
        self.assertEqual(len(players), 3)
        for player in players:
            self.page.expect(player["name"], f'#big-podium [data-place="{player["place"]}"]')
        phone.expect("The party is over")
        self.assert_csv_has(players)

        self.page.press("Again")
        self.page.expect("1 player here")
        self.page.expect("Lin", "#big-names")
        phone.expect("You're in")
        self.assertEqual(phone.path(), f"/p/{self.news()['next']}")
        self.page.back()
        self.page.expect("Go to the next party")
        self.assertEqual(script_errors(phone.browser), [])

    def assert_csv_has(self, players):
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior",
                                     {"behavior": "allow", "downloadPath": self.folder})
        self.page.press("Save as CSV")
        saved = Path(self.folder, f"{self.opened['party']}.csv")
        eventually(lambda: saved.exists() and saved.stat().st_size)
        rows = csv.DictReader(saved.read_text(encoding="utf-8-sig").splitlines())
        self.assertEqual([(row["name"], int(row["points"]), int(row["place"])) for row in rows],
                         [(each["name"].replace("=", "'="), each["points"], each["place"])
                          for each in players])


@only_chromium
class Evening(PartyTest):
    def play_a_while(self, phones, until):
        def tap_and_look():
            for phone in phones:
                phone.run("shown('.square[aria-disabled=false]')[0]?.click()")
            return until()

        eventually(tap_and_look, patience=3 * PATIENCE)

    def counts(self):
        onlooker = self.peer("Onlooker")
        players = onlooker.ask("follow", party=self.opened["party"])["party"]["players"]
        onlooker.close()
        return {player["name"]: player["games"] for player in players}

    def test_phones_a_terminal_and_a_bot_go_from_the_code_to_the_podium_through_a_crash(self):
        party = self.open_party(clock=600)
        resize(self.browser, PROJECTOR)
        self.visit(f"/p/{party}/screen#{self.opened['key']}")
        link = self.scan()
        self.assertEqual(link, f"{self.origin}/p/{party}")
        phones = [Page(self.enterContext(start_browser(PHONE))) for _ in range(3)]
        for phone, name in zip(phones, ("Ada", "Lin", "Sam")):
            phone.browser.get(link)
            phone.give_name(name)
        address = f"127.0.0.1:{self.port}"
        terminal = self.start("ttt", "join", address, "--party", party, "--name", "Kim", "--plain")
        terminal.stdin.write("TL\nTC\nTR\nCL\nCC\nCR\nBL\nBC\nBR\n" * 40)
        terminal.stdin.flush()
        self.start("ttt", "bot", address, "--party", party, "--name", "Robot", "--level", "random")
        self.page.expect("5 players here")
        self.page.press("Start", "Arena", "Start")

        self.play_a_while(phones, lambda: sum(self.counts().values()) >= 2)
        before = self.counts()
        self.kill_server()
        self.page.expect("Reconnecting")
        self.start_server()
        self.play_a_while(phones, lambda: all(
            count > before[name] for name, count in self.counts().items()))
        self.guest("Late").close()
        self.page.expect("Late", "#big-places")  # So the big screen is connected again too.
        self.page.press("End early", "End the party")
        self.play_a_while(phones, lambda: "Results" in self.page.text())

        leader = self.peer("Onlooker").ask("follow", party=party)["party"]["players"][0]
        self.page.expect(leader["name"], '#big-podium [data-place="1"]')
        for phone in phones:
            phone.expect("The party is over")
            phone.expect(" of 5", "#party-standing")


@only_chromium
class OnALan(PartyTest):
    def test_the_code_holds_the_lans_address_on_a_screen_that_is_opened_as_localhost(self):
        if "TTT_OWN_NETWORK" not in os.environ:
            return self.run_again_in_a_network_of_its_own()
        self.restart_server(bind="0.0.0.0")
        party = self.open_party()
        resize(self.browser, (1024, 768))
        self.browser.get(f"http://localhost:{self.port}/p/{party}/screen")
        self.assertEqual(self.scan(), f"http://{LAN_ADDRESS}:{self.port}/p/{party}")
        self.page.expect(f"{LAN_ADDRESS}:{self.port}", "#big-address")

    def run_again_in_a_network_of_its_own(self):
        if subprocess.run(["unshare", "--net", "true"], capture_output=True).returncode:
            self.skipTest("Only root can make a network namespace.")
        script = ("ip link set lo up && ip link add eth0 type veth peer name far && "
                  f"ip address add {LAN_ADDRESS}/24 dev eth0 && ip link set eth0 up && "
                  'ip link set far up && exec "$@"')
        subprocess.run(["unshare", "--net", "sh", "-c", script, "sh", sys.executable, "-B", "-m",
                        "unittest", self.id()], env={**os.environ, "TTT_OWN_NETWORK": "1"},
                       check=True)


if __name__ == "__main__":
    unittest.main()
