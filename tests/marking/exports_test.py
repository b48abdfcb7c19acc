"""From a course site's zip to its gradebook, by the real program."""

import csv
import io
import json
import signal
import subprocess
import tarfile
import zipfile
from dataclasses import dataclass

from harness import PATIENCE, ProgramTest

TURNS = ("while read last; do read n; legal=; while [ $((n -= 1)) -ge 0 ]; "
         "do read row col; legal=\"$legal $row$col\"; done; {}; done")
FIRST = TURNS.format('set -- $legal; echo ${1%?} ${1#?}')
# Against FIRST, each of these gets the points that are its index.
BOTS = ["exit 1", FIRST, TURNS.format(
    'for move in 11 02 20; do case $legal in *$move*) break; esac; done; '
    'echo ${move%?} ${move#?}')]
MARKS = ["0", "3.75", "7.5"]
AGAINST = ("--against", f"first={FIRST}", "--move-ms", "30000")


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return archive.getvalue()


def tarred(name, text):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as writer:
        entry = tarfile.TarInfo(name)
        entry.size = len(text)
        writer.addfile(entry, io.BytesIO(text.encode()))
    return archive.getvalue()


@dataclass
class Student:
    number: int
    first: str
    last: str

    def __post_init__(self):
        self.id = 4800 + self.number
        self.points = self.number % 3
        self.has_a_mark = self.number not in (NOTEBOOK, ABSENT)

    def attempts(self):
        """The files of each, the latest last."""
        bot = BOTS[self.points]
        if self.number == ABSENT:
            return []
        if self.number == NOTEBOOK:
            return [{"bot.ipynb": "{}", "plot.sh": "true"}]
        files = [
            {"bot.sh": bot},
            {"bot.sh": ". ./rules.sh; play", "rules.sh": f"play() {{ {bot}; }}"},
            {"my bot.zip": zipped({"Zoë's/bot.sh": bot, "__MACOSX/Zoë's/._bot.sh": "x"})},
            {"work.zip": zipped({"inner.zip": zipped({"bot.sh": bot})}), "plot.sh": "true"},
            {"work.tar.gz": tarred("src/bot.sh", bot)},
        ][self.number % 5]
        earlier = {name: BOTS[self.points - 1] for name in files}
        return [earlier, files] if self.number % 7 == 0 else [files]


LATE, NOTEBOOK, ABSENT, NAMESAKES = 4, 17, 23, (10, 11)
CLASS = [Student(number, first, last) for number, (first, last) in enumerate(
    (first, last) for first in ("Ada", "Zoë", "Mary Ann", "Lin", "Sam")
    for last in ("Lee", "O'Neil", "van Dam", "van Dam" if first == "Zoë" else "Roy", "Müller",
                 "King-Noel", "Wu", "Poe"))]


def canvas(student, attempt, name, place):
    own = "".join(filter(str.isalpha, student.last + student.first)).lower()
    stem, _, extension = name.rpartition(".")
    again = "-1" if attempt > 0 else ""
    return (f"{own}_{'LATE_' * (student.number == LATE)}{student.id}_"
            f"{student.id * 100 + attempt * 10 + place}_{stem}{again}.{extension}")


def moodle(student, attempt, name, place):
    return f"{student.first} {student.last}_{student.id}_assignsubmission_file/{name}"


def blackboard(student, attempt, name, place):
    return f"Lab_3_{student.id}_attempt_2026-12-{('09', '18')[attempt]}-23-41-10_{name}"


def brightspace(student, attempt, name, place):
    when = ("Dec 9, 2026 903 AM", "Dec 18, 2026 1141 PM")[attempt]
    return f"{student.id}-338812 - {student.first} {student.last} - {when}/{name}"


class Marking(ProgramTest):
    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def start_arena(self, *words):
        return self.start("ttt", "arena", *words, stderr=subprocess.STDOUT)

    def arena(self, *words, status=0):
        arena = self.start_arena(*words)
        output, _ = arena.communicate(timeout=5 * PATIENCE)
        self.assertEqual(arena.returncode, status, output)
        return output

    def rows(self, name="marks.csv"):
        with open(self.folder / name, newline="", encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    def points(self, name="marks.csv"):
        return {row["name"]: row["points"] for row in self.rows(name)}

    def data_of(self, page):
        return json.loads(self.read(page).partition('application/json">')[2].partition("<")[0])


class AClassOfForty(Marking):
    def mark(self, file_name, header, row, unmatched=()):
        """Checks every byte of the gradebook that comes back, and returns the CSV's rows by id."""
        self.write("export.zip", zipped({
            file_name(student, attempt, name, place): content
            for student in CLASS for attempt, files in enumerate(student.attempts())
            for place, (name, content) in enumerate(files.items())}))

        def gradebook(mark_of):
            return header + "".join(row.format(s=s, mark=mark_of(s)) for s in reversed(CLASS))

        self.write("grades.csv", gradebook(lambda _: ""))
        self.output = self.arena("export.zip", *AGAINST, "--gradebook", "grades.csv", "--column",
                                 "Bot", "--out-of", "7.5", "--csv", "marks.csv", "--report", "out",
                                 status=1)
        self.assertEqual(self.read("grades-marked.csv"), gradebook(
            lambda s: MARKS[s.points].replace(".", "," if ";" in header else ".")
            if s.has_a_mark and s.number not in unmatched else ""))
        self.assertRegex(self.output, "No hand-in.*Mary Ann Poe")
        rows = {int(row["id"]): row for row in self.rows()}
        self.assertEqual({id: row["points"] for id, row in rows.items()},
                         {s.id: str(s.points) if s.has_a_mark else ""
                          for s in CLASS if s.number != ABSENT})
        self.assertIn("bot.ipynb is a notebook", rows[4800 + NOTEBOOK]["note"])
        self.assertEqual(len(list((self.folder / "out").iterdir())), 40)
        return rows

    def test_on_canvas(self):
        rows = self.mark(canvas,
                         "Student,ID,Bot (56),Total\n    Points Possible,,7.50,(read only)\n",
                         '"{s.last}, {s.first}",{s.id},{mark},0.00\n')
        self.assertEqual([id for id, row in rows.items() if row["late"]], [4800 + LATE])

    def test_on_moodle(self):
        rows = self.mark(moodle, '\ufeffIdentifier;"Full name";Bot;"Maximum grade"\r\n',
                         '"Participant {s.id}";"{s.first} {s.last}";{mark};7,50\r\n')
        self.assertEqual([rows[4800 + number]["name"] for number in (9, *NAMESAKES)],
                         ["Zoë O'Neil", "Zoë van Dam (4810)", "Zoë van Dam (4811)"])

    def test_on_blackboard(self):
        self.mark(blackboard, '"Last Name","First Name","Username","Bot [Total Pts: 7.5] |6"\n',
                  '"{s.last}","{s.first}","{s.id}",{mark}\n')

    def test_on_brightspace_whose_gradebook_cannot_tell_namesakes_apart(self):
        self.mark(brightspace, "OrgDefinedId,Last Name,First Name,Bot Points Grade,End\r\n",
                  "#{s.number},{s.last},{s.first},{mark},#\r\n", unmatched=NAMESAKES)
        self.assertRegex(self.output, r"no one row.*Zoë van Dam \(4810\), Zoë van Dam \(4811\)")


class LaterRuns(Marking):
    OUTPUTS = ("--csv", "marks.csv", "--report", "out", "--gradebook", "grades.csv",
               "--column", "Bot")

    def setUp(self):
        super().setUp()
        self.write("class/leesam_101_1_bot.sh", BOTS[1])
        self.write("class/zyzzyva_103_2_bot.sh", BOTS[0])
        self.write("leesam_LATE_102_3_bot.sh", BOTS[2])
        self.write("grades.csv", "Student,ID,Bot\nSam Lee,101,\nSam Lee,102,\nZyzzyva,103,\n")
        self.arena(*(self.folder / "class").iterdir(), *AGAINST, *self.OUTPUTS)

    def test_a_page_holds_nothing_of_a_classmate(self):
        self.assertNotIn("zyzzyva", self.read("out/leesam.html"))
        data = self.data_of("out/leesam.html")
        self.assertEqual((data["names"], data["ranking"], data["plannedGames"]),
                         (["first", "leesam"], [1], 2))

    def test_a_late_namesake_is_added_everywhere_under_the_same_seed(self):
        page = self.read("out/leesam.html")
        self.write("marks.csv", self.read("marks.csv").replace("0,0,2,0,", "0,0,2,0.5,"))
        self.arena("leesam_LATE_102_3_bot.sh", *AGAINST, *self.OUTPUTS)
        self.assertEqual(list(self.points().items()),
                         [("leesam (102)", "2"), ("leesam", "1"), ("zyzzyva", "0.5")])
        self.assertEqual([row["Bot"] for row in self.rows("grades-marked.csv")], ["1", "2", "0"])
        self.assertEqual(self.read("out/leesam.html"), page)
        index = self.data_of("out/index.html")
        self.assertEqual([index["index"]["pages"][bot] for bot in index["ranking"]],
                         ["leesam-102.html", "leesam.html", "zyzzyva.html"])
        self.assertEqual([game["id"] for game in index["games"]], [1, 2, 3, 4, 5, 6])
        self.assertEqual(index["seed"], self.data_of("out/leesam.html")["seed"])

    def test_a_late_bot_cannot_read_the_marks_that_lie_beside_it(self):
        self.write("export.zip", "zyzzyva")
        self.write("weights.txt", "aardvark")
        self.write("vic.sh", f"grep -rhoi -e zyzzyva -e aardvark *.[ctz]* out class >&2; {FIRST}")
        self.arena("vic.sh", *AGAINST, *self.OUTPUTS)
        self.assertEqual(self.data_of("out/vic.html")["own"]["turns"][0][0]["notes"].split("\n")[0],
                         "aardvark")
        self.assertNotIn("zyzzyva", self.read("out/vic.html").lower())

    def test_a_student_who_is_marked_again_has_one_row(self):
        self.write("zyzzyva_103_9_player.sh", BOTS[2])
        self.arena("zyzzyva_103_9_player.sh", "--main", "player.sh", *AGAINST, *self.OUTPUTS)
        self.assertEqual([row["points"] for row in self.rows()], ["2", "1"])
        self.assertEqual(len(self.data_of("out/index.html")["games"]), 4)

    def test_other_options_move_the_earlier_files_aside(self):
        names = {"marks.csv": "marks-earlier.csv", "out/leesam.html": "out/earlier/leesam.html",
                 "out/index.html": "out/earlier/index.html",
                 "grades-marked.csv": "grades-marked-earlier.csv"}
        before = {aside: self.read(name) for name, aside in names.items()}
        output = self.arena("leesam_LATE_102_3_bot.sh", "--games", "1", *AGAINST, *self.OUTPUTS)
        self.assertRegex(output, "(?s)out/earlier/.*marks-earlier.csv.*grades-marked-earlier.csv")
        self.assertEqual(self.points(), {"leesam": "1"})
        self.arena("best", "random", "--csv", "marks.csv", "--report", "out")
        self.assertEqual({aside: self.read(aside) for aside in before}, before)
        self.assertEqual(self.points("marks-earlier-2.csv"), {"leesam": "1"})

    def test_an_interrupted_run_changes_no_mark(self):
        names = ("marks.csv", "out/index.html", "out/leesam.html", "grades-marked.csv")
        before = [self.read(name) for name in names]
        self.write("leesam_101_9_bot.sh", "sleep 100")
        arena = self.start_arena("leesam_101_9_bot.sh", "class/zyzzyva_103_2_bot.sh", "--jobs", "1",
                                 *AGAINST, *self.OUTPUTS)
        while "games of classic" not in arena.stdout.readline():
            self.assertIsNone(arena.poll())
        arena.send_signal(signal.SIGINT)
        self.assertNotEqual(arena.wait(PATIENCE), 0)
        self.assertEqual([self.read(name) for name in names], before)


class WhoIsWho(Marking):
    BOOK = ("--gradebook", "grades.csv", "--column", "Bot")
    CANVAS = "Student,ID,Bot\nJohn Smith,101,\nAnn Lee,102,0.5\n"

    def mark(self, files, *options, status=0):
        self.write("export.zip", zipped(files))
        return self.arena("export.zip", *AGAINST, "--csv", "marks.csv", *options, status=status)

    def cells(self, name="grades-marked.csv"):
        return [row["Bot"] for row in self.rows(name)]

    def ids(self):
        return {row["name"]: row["id"] for row in self.rows()}

    def test_a_late_namesake_with_no_id_in_the_gradebook_takes_no_mark_away(self):
        self.write("grades.csv", "Last Name,First Name,Bot\nSmith,John,\n")
        self.mark({"1-9 - John Smith - Dec 9, 2026 903 AM/bot.sh": BOTS[2]}, *self.BOOK)
        output = self.mark({"7-9 - John Smith - Dec 9, 2026 905 AM/bot.sh": BOTS[0]}, *self.BOOK)
        self.assertEqual(self.cells(), ["2"])
        self.assertRegex(output, r"no one row.*John Smith \(7\)")

    def test_nor_does_one_with_another_id_even_in_a_fresh_gradebook(self):
        self.write("grades.csv", self.CANVAS)
        self.mark({"smithjohn_101_1_bot.sh": BOTS[2]}, *self.BOOK)
        for _ in range(2):
            output = self.mark({"smithjohn_LATE_555_2_bot.sh": BOTS[0]}, *self.BOOK)
            self.assertEqual(self.cells(), ["2", "0.5"])
            self.assertRegex(output, r"no one row.*smithjohn \(555\)")
            self.write("grades.csv", self.read("grades-marked.csv"))

    def test_a_row_goes_to_its_own_id_and_the_mark_that_it_held_is_kept(self):
        self.write("grades.csv", self.CANVAS)
        self.mark({"smithjohn_555_1_bot.sh": BOTS[2]}, *self.BOOK)
        output = self.mark({"smithjohn_101_2_bot.sh": BOTS[1]}, *self.BOOK)
        self.assertEqual(self.cells(), ["1", "0.5"])
        self.assertEqual(self.cells("grades-marked-earlier.csv"), ["2", "0.5"])
        self.assertRegex(output, "(?s)grades-marked-earlier.csv.*no one row[^\n]*smithjohn\n")

    def test_a_mark_is_taken_out_when_the_new_hand_in_has_none(self):
        self.write("grades.csv", self.CANVAS)
        self.mark({"smithjohn_101_1_bot.sh": FIRST, "leeann_102_2_bot.sh": FIRST}, *self.BOOK)
        essays = {"smithjohn_101_3_essay.pdf": "", "leeann_102_4_essay.pdf": ""}
        output = self.mark(essays, *self.BOOK, status=1)
        self.assertEqual(self.read("grades-marked.csv"), self.CANVAS)
        self.assertRegex(output, "taken out: smithjohn, leeann\n.*mark they had: leeann\n")

        self.write("grades-marked.csv", self.CANVAS.replace("101,", "101,1.5"))
        self.mark(essays, *self.BOOK, status=1)
        self.assertEqual(self.cells(), ["1.5", "0.5"], "the teacher's own mark stays")

    def test_one_id_on_two_sites_is_two_students(self):
        self.mark({"Ada_101_assignsubmission_file/bot.sh": BOTS[2]})
        self.mark({"leeann_101_1_bot.sh": BOTS[0]})
        self.assertEqual(self.points(), {"Ada": "2", "leeann": "0"})

    def test_what_is_replaced_for_a_name_alone_is_kept(self):
        self.write("a/sam.sh", BOTS[2])
        self.write("b/sam.sh", BOTS[0])
        self.write("grades.csv", "Name,Bot\nSam,\n")
        options = (*AGAINST, "--csv", "marks.csv", "--report", "out", *self.BOOK)
        self.arena("a", *options)
        page = self.read("out/sam.html")
        self.assertRegex(self.arena("b", *options), "(?s)marks-earlier.csv.*out/earlier/")
        self.assertEqual((self.points(), self.points("marks-earlier.csv")),
                         ({"sam": "0"}, {"sam": "2"}))
        self.assertEqual(self.cells("grades-marked-earlier.csv"), ["2"])
        self.assertEqual(self.read("out/earlier/sam.html"), page)
        self.assertNotIn("is kept", self.arena("b", *options))

    def test_a_name_may_begin_with_a_dot(self):
        self.mark({". Sukarno_6_assignsubmission_file/bot.sh": BOTS[2],
                   ".Wu_7_assignsubmission_file_bot.sh": BOTS[1],
                   "._Wu_7_assignsubmission_file_bot.sh": "",
                   "..Wu_7_assignsubmission_file_bot.sh.swp": ""}, "--report", "out")
        self.assertEqual(self.points(), {". Sukarno": "2", ".Wu": "1"})
        self.assertEqual(sorted(page.name for page in (self.folder / "out").iterdir()),
                         ["Sukarno.html", "Wu.html", "index.html"])

    def test_one_student_beside_other_files_is_an_export(self):
        for name in ("Ada_1_assignsubmission_file/bot.sh", "lin_2_9_bot.sh"):
            self.mark({name: FIRST, "README.txt": "", "brief.pdf": ""})
        self.assertEqual(self.ids(), {"Ada": "1", "lin": "2"})

    def test_a_students_own_zip_is_not_taken_for_one(self):
        self.write("class/ada.zip", zipped({"bot_1_2_final.sh": FIRST, "README.txt": ""}))
        self.arena("class", *AGAINST, "--csv", "marks.csv")
        self.assertEqual(self.points(), {"ada": "1"})

    @staticmethod
    def attempts(*keys):
        return {f"{key}_attempt_2026-12-09-23-41-10_bot.sh": FIRST for key in keys}

    def test_one_receipt_shows_blackboards_title(self):
        self.mark({**self.attempts("HW_3_s_001", "HW_3_s_002"),
                   "HW_3_s_001_attempt_2026-12-09-23-41-10.txt": "Name: Ada (s_001)\n"})
        self.assertEqual(self.ids(), {"Ada": "s_001", "s_002": "s_002"})
        self.mark(self.attempts("HW_3_s_002"))
        self.assertEqual(self.ids(), {"Ada": "s_001", "s_002": "s_002"})

    def test_so_does_the_gradebook(self):
        self.write("grades.csv", "Username,Bot\ns_001,\nS_002,\n003,\n")
        self.mark(self.attempts("HW_3_s_001", "HW_3_s_002", "HW_3_s_003"), *self.BOOK)
        self.assertEqual(sorted(self.ids().values()), ["s_001", "s_002", "s_003"])
        self.assertEqual(self.cells(), ["1", "1", ""])

    def test_with_neither_no_two_students_become_one(self):
        self.mark(self.attempts("HW_3_j_smith", "HW_3_k_smith", "A_j_wu", "B_k_wu"))
        self.assertEqual(sorted(self.ids().values()), ["A_j_wu", "B_k_wu", "j_smith", "k_smith"])
        self.mark(self.attempts("HW_3_j_roy"))
        self.mark(self.attempts("HW_3_k_roy"))
        self.assertEqual(len(self.rows()), 6)

    def test_a_classs_students_have_their_names_on_the_ladder(self):
        (self.folder / "class/.class").mkdir(parents=True)
        for folder in ("a%2Fb", "%2Eclass", "a%252Fb", "100%"):
            self.write(f"class/{folder}/bot.sh", FIRST)
        self.arena("class", *AGAINST, "--csv", "marks.csv", "--report", "out")
        self.assertEqual({name.lstrip("'") for name in self.points()},
                         {"a/b", ".class", "a%2Fb", "100%"})
        self.assertEqual(len(list((self.folder / "out").iterdir())), 5)


class Unmarked(Marking):
    def test_a_bomb_costs_only_its_own_student(self):
        bomb = bytearray(zipped({"bot.sh": FIRST}))
        for header, size in ((b"PK\3\4", 22), (b"PK\1\2", 24)):
            start = bomb.index(header) + size
            bomb[start:start + 4] = (1 << 30).to_bytes(4, "little")
        self.write("class/ada.zip", bytes(bomb))
        self.write("class/lin.zip", zipped({"bot.sh": FIRST, "../../escaped": ""}))
        self.write("class/=sam/=1+1.pdf", "")
        self.arena("class", *AGAINST, "--csv", "marks.csv", "--report", "class/out", status=1)
        self.arena("class", *AGAINST, "--csv", "marks.csv", "--report", "class/out", status=1)
        self.assertEqual(self.points(), {"lin": "1", "'=sam": "", "ada": ""})
        self.assertRegex(self.read("marks.csv"), "(?s)escaped.*1.pdf.*more than 256 MiB")

    def test_alone_it_still_gets_a_row_and_a_page(self):
        self.write("ada.ipynb", "{}")
        self.arena("ada.ipynb", *AGAINST, "--variant", "ultimate", "--csv", "marks.csv",
                   "--report", "out", status=1)
        self.assertEqual(self.points(), {"ada": ""})
        self.assertIn("notebook", self.data_of("out/ada.html")["own"]["unmarked"])

    def test_a_wrong_column_is_found_before_any_game_and_writes_nothing(self):
        self.write("grades.csv", "Name,Essay\n")
        output = self.arena("best", *AGAINST, "--gradebook", "grades.csv", "--column", "Bot",
                            "--report", "out", status=2)
        self.assertIn('"Essay"', output)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["grades.csv"])
