#!/usr/bin/env python3
"""A client of the JSON protocol: it joins a room and plays one game of random moves."""

import argparse
import json
import random
import socket
import sys


def play(server: socket.socket, room: str) -> None:
    def send(**request: object) -> None:
        server.sendall(json.dumps(request).encode() + b"\n")

    send(type="hello", name="Example", protocol=1)
    send(type="join", room=room)
    mark = None
    answered_ply = None
    for line in server.makefile(encoding="utf-8"):
        message = json.loads(line)
        if message["type"] == "error" and mark is None:
            sys.exit(message["text"])
        elif message["type"] == "error":
            print(message["text"], file=sys.stderr)  # The game may have ended as we moved.
        elif message["type"] == "joined":
            mark = message["mark"]
            print(f"Playing {mark} in room {message['room']}.", flush=True)
        elif message["type"] == "state":
            if message["result"]:
                print(message["rendering"] + message["result"]["text"])
                send(type="leave")  # Otherwise the server would hold our seat.
                return
            # The same position comes again if the opponent drops or returns.
            if message["turn"] == mark and message["ply"] != answered_ply:
                answered_ply = message["ply"]
                square = random.choice(message["legal"])
                send(type="move", square=square, game=message["game"], ply=message["ply"])
    sys.exit("The server hung up.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host")
    parser.add_argument("room")
    parser.add_argument("--port", type=int, default=7753)
    options = parser.parse_args()
    try:
        with socket.create_connection((options.host, options.port)) as server:
            play(server, options.room)
    except OSError as error:
        sys.exit(f"Cannot play on {options.host}, port {options.port}: {error}")


if __name__ == "__main__":
    main()
