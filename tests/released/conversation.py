"""What record.py says to a release's server: every request, for every response.

A step is the connection's name, its request or None to hang up, and perhaps what is awaited.
"""

from harness import X_WINS


def turns(moves):
    return [(("ada", "lin")[ply % 2], {"type": "move", "square": move})
            for ply, move in enumerate(moves)]


def steer(action, **fields):
    return "sam", {"type": "steer", "party": "<party>", "key": "<key>", "action": action, **fields}


def enter(name, digit):
    return name, {"type": "enter", "party": "<party>", "token": digit * 32}


FOLLOW = ("sam", {"type": "follow", "party": "<party>"})

# Matches, lists and scores, and their common refusals.
MATCHES = [
    ("ada", {"type": "hello", "name": " Ada ", "protocol": 1, "heartbeat": 3600}),
    ("lin", {"type": "hello", "name": "林"}),
    ("sam", {"type": "hello"}),
    ("sam", {"type": "dance"}),
    ("sam", {"type": "join", "clock": "1"}),
    ("sam", {"type": "resume", "token": "unknown"}),
    ("sam", {"type": "watch", "room": "den"}),
    ("ada", {"type": "join", "room": "Den", "first": "alternate", "clock": 3600}),
    ("lin", {"type": "join", "room": "den", "variant": "ultimate"}),
    ("sam", {"type": "rooms"}),
    ("lin", {"type": "join", "room": "den"}),
    ("sam", {"type": "join", "room": "den"}),
    ("sam", {"type": "watch", "room": "DEN"}),
    ("sam", {"type": "resign"}),
    ("lin", {"type": "chat", "text": "Good luck"}),
    ("sam", {"type": "chat", "text": "Go, Ada"}),
    ("sam", {"type": "leave"}),
    ("lin", {"type": "move", "square": "TL"}),
    ("ada", {"type": "move", "square": "ZZ"}),
    ("ada", {"type": "again", "answer": True}),
    *turns(X_WINS),
    ("lin", {"type": "again", "answer": True}),
    ("ada", {"type": "again", "answer": True}),
    ("lin", {"type": "move", "row": 1, "col": 1, "game": 2, "ply": 0}),
    ("lin", {"type": "move", "row": 1, "col": 1, "game": 2, "ply": 0}),
    ("ada", {"type": "move", "square": "cc"}),
    ("lin", None),
    ("lin", {"type": "hello", "name": "林"}),
    ("lin", {"type": "resume", "token": "lin"}),  # It stands for that connection's token.
    ("ada", {"type": "resign"}),
    ("ada", {"type": "again", "answer": False}),
    ("sam", {"type": "history"}),
    ("sam", {"type": "history", "before": 2}),
    ("sam", {"type": "history", "id": 2}),
    ("ada", {"type": "join", "room": "big", "variant": "ultimate", "private": True}),
    ("lin", {"type": "join", "room": "big"}),
    *turns(["TC TL", "BR CC"]),
    ("lin", {"type": "move", "square": "BR"}),
    ("sam", {"type": "rooms", "after": "a"}),
    ("ada", {"type": "leave"}),
    ("sam", {"type": "history", "player": "ADA"}),
    ("sam", {"type": "history", "player": "Nobody"}),
    ("sam", {"type": "standings"}),
    ("sam", {"type": "standings", "variant": "classic", "skip": 1}),
    ("sam", {"type": "standings", "variant": "chess"}),
    ("sam", {"type": "rivalry", "name": "林", "against": "ada"}),
    ("sam", {"type": "rivalry", "name": "Ada"}),
    ("ada", {"type": "join", "room": "held", "clock": 60, "token": "short"}),
    ("ada", {"type": "join", "room": "held", "clock": 60, "token": "a" * 32}),
    ("lin", {"type": "join", "room": "other", "token": "a" * 32}),
    ("ada", None),
    ("lin", {"type": "join"}),
    ("lin", {"type": "leave"}),
    ("sam", {"type": "rooms"}),
    ("ada", {"type": "hello", "name": "Ada"}),
    ("ada", {"type": "resume", "token": "a" * 32}),
    ("ada", {"type": "leave"}),
    ("ada", {"type": "join", "room": "private-" + "0" * 16}),
    ("ada", {"type": "join", "computer": "best", "room": "den"}),
    ("ada", {"type": "join", "computer": "clever"}),
    ("ada", {"type": "join", "computer": "careful", "mark": "X"}),
    ("ada", {"type": "resign"}),
    ("ada", {"type": "again", "answer": True}),
    ("ada", {"type": "resign"}),
    ("ada", {"type": "leave"}),
]

WAITING_AND_RETURNING = [
    ("lin", {"type": "join", "room": "nook", "existing": True}),
    ("ada", {"type": "join", "room": "Ada’s nook", "clock": 0, "token": "b" * 32}),
    ("ada", {"type": "rename", "name": "Ada L"}),
    ("ada", {"type": "presence", "here": False}),
    ("sam", {"type": "rooms"}),
    ("lin", {"type": "join", "room": "ada's\u200b nook", "clock": 60}),
    ("lin", {"type": "join", "room": "ada's\u200b nook", "existing": True, "clock": 0}),
    ("lin", {"type": "leave"}),
    ("lin", {"type": "join", "room": "Ada’s nook"}),
    ("ada", {"type": "presence", "here": True}),
    ("ada", {"type": "rename", "name": "Ada"}),
    ("ada", {"type": "hint"}),
    ("ada", {"type": "undo"}),
    ("ada", {"type": "withdraw"}),
    ("lin", {"type": "chat", "text": "Hello again"}),
    ("ada", {"type": "recap"}),
    *turns(X_WINS),
    ("lin", {"type": "again", "answer": True}),
    ("lin", {"type": "withdraw"}),
    ("lin", {"type": "leave"}),
    ("ada", {"type": "rename", "name": "Ada"}),
]

# Each of the computer's moves, and the hint, is the only one that does not lose.
LEARNING = [
    ("sam", {"type": "join", "computer": "best"}),
    ("sam", {"type": "undo"}),
    ("sam", {"type": "move", "square": "TL"}, {"sam": 2}),
    ("sam", {"type": "move", "square": "TC"}, {"sam": 2}),
    ("sam", {"type": "hint"}, {"sam": 1}),
    ("sam", {"type": "undo"}),
    ("sam", {"type": "leave"}),
    ("sam", {"type": "review", "variant": "classic", "first": "X", "moves": ["CC", "TC"]},
     {"sam": 1}),
    ("sam", {"type": "review", "variant": "classic", "first": "O", "moves": ["CC", "CC"]},
     {"sam": 1}),
]

PARTIES = [
    ("sam", {"type": "follow", "party": "nothing"}),
    ("sam", {"type": "open_party"}),
    FOLLOW,
    steer("end"),
    ("sam", {"type": "open_party", "variant": "classic", "clock": 600, "seconds": 3600}),
    enter("ada", "1"),
    ("kim", {"type": "hello", "name": "ADA"}),
    enter("kim", "3"),
    ("kim", {"type": "rename", "name": "Kim"}),
    enter("kim", "3"),
    ("kim", {"type": "presence", "here": False}),
    enter("lin", "2"),
    ("lin", {"type": "leave"}),
    ("sam", {"type": "rooms"}),
    steer("start", key="0" * 32),
    steer("remove", name="Nobody"),
    steer("start"),
    (*enter("lin", "2"), {"ada": 2, "lin": 2}),
    ("ada", {"type": "chat", "text": "Hello"}),
    *turns(X_WINS[:4]),
    ("lin", None),
    ("lin", {"type": "hello", "name": "Somebody else"}),
    enter("lin", "2"),
    FOLLOW,
    steer("end"),
    ("max", {"type": "hello", "name": "Max"}),
    enter("max", "4"),
    *turns(X_WINS[4:]),
    FOLLOW,
    steer("start"),
    steer("remove", name="kim"),
    enter("kim", "3"),
]

CONVERSATION = MATCHES + WAITING_AND_RETURNING + LEARNING + PARTIES
