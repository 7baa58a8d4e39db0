#!/usr/bin/env python3
"""Counts the IRC lines that the bot sends in a whole game of each kind.

benches/irc_lines.py target/release/greenroom [--show]

Two guests play each game's whole_game.txt on InspIRCd. At the usual flood limit a line costs a
second, so the lines of one answer are its latency. --show prints every line.
"""

import argparse
import contextlib
import itertools
import socket
import sqlite3
import subprocess
import tempfile
import textwrap
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "tests"
CHANNEL = "#stories"
BOT = "greenroom"
UNLIMITED = "flood = { burst = 1000, lines_per_second = 1000.0 }"
FENCES = itertools.count()


class Client:
    def __init__(self, port: int, nick: str) -> None:
        self.nick = nick
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.input = self.socket.makefile(encoding="utf-8")
        self.send(f"NICK {nick}\r\nUSER player 0 * :player")
        self.until(" 001 ")

    def send(self, line: str) -> None:
        self.socket.sendall(f"{line}\r\n".encode())

    def until(self, part: str) -> list[str]:
        lines = []
        for line in self.input:
            if line.startswith("PING "):
                self.send("PONG " + line[5:].strip())
            lines.append(line.rstrip("\n"))
            if part in line:
                return lines
        raise RuntimeError(f"{self.nick} was disconnected before {part!r}")

    def fence(self) -> list[str]:
        token = f"fence{next(FENCES)}"
        self.send(f"PING :{token}")
        return self.until(token)

    def quit(self) -> None:
        self.send("QUIT")
        self.until("ERROR")
        self.socket.close()


def pieces(line: str) -> Iterator[tuple[str, str, str]]:
    """A player's line as speaker, target and text, cut as a client would cut it."""
    who, _, text = line.partition(": ")
    if text.startswith("/me "):
        text = f"\x01ACTION {text[4:]}\x01"
    for piece in textwrap.wrap(text, 400):
        yield who.split()[0], BOT if "private" in who else CHANNEL, piece


def moves(transcript: Path) -> Iterator[tuple[str, str, str]]:
    for line in transcript.read_text().splitlines():
        if line and not line.startswith((" ", "#")):
            yield from pieces(line)


@contextlib.contextmanager
def lab(base_port: int) -> Iterator[dict[str, int]]:
    """Runs the servers, and gives their ports by name."""
    script = TESTS / "lab/irc-lab"
    with tempfile.TemporaryDirectory() as home:
        env = subprocess.check_output([script, "up", home, str(base_port)], text=True)
        try:
            settings = (line.split("=", 1) for line in env.splitlines())
            yield {name: int(value) for name, value in settings if name.endswith("_PORT")}
        finally:
            subprocess.run([script, "down", home])


def seat(port: int, channel: str = CHANNEL, suffix: str = "") -> dict[str, Client]:
    players = {nick: Client(port, nick + suffix) for nick in ("ana", "bo")}
    for player in players.values():
        player.send(f"JOIN {channel}")
        player.fence()
    return players


@contextlib.contextmanager
def daemon(
    binary: Path, port: int, home: Path, more: str = UNLIMITED, channels: Sequence[str] = (CHANNEL,)
) -> Iterator[int]:
    config = home / "greenroom.toml"
    config.write_text(
        f'data_dir = "{home}"\ncommands_per_second = 100000\n[[irc]]\nname = "lab"\n'
        f'url = "irc://{BOT}@127.0.0.1:{port}"\nchannels = {list(channels)}\n{more}\n'
    )
    command = [str(binary), "run", "--seed=1", f"--config={config}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield process.pid
        finally:
            process.terminate()


def play(binary: Path, port: int, transcript: Path, home: Path) -> list[tuple[str, list[str]]]:
    """Each move, with the lines that it cost."""
    players, stranger = seat(port), Client(port, "stranger")
    costs = []
    with daemon(binary, port, home):
        players["ana"].until(f":{BOT}!")
        database = sqlite3.connect(f"file:{home}/greenroom.db?mode=ro", uri=True)
        for nick, target, text in moves(transcript):
            players[nick].send(f"PRIVMSG {target} :{text}")
            got = {nick: players[nick].fence()}
            # Once a later question is answered, the move's messages are sent or in the outbox.
            stranger.send(f"PRIVMSG {BOT} :!help games")
            stranger.until(f":{BOT}!")
            while database.execute("SELECT 1 FROM outbox WHERE NOT held").fetchall():
                time.sleep(0.005)
            lines = [
                line.split(" ", 2)[2]
                for name, player in players.items()
                for line in got.get(name, []) + player.fence()
                if line.startswith(f":{BOT}!") and " PRIVMSG " in line
                if name == "ana" or line.split()[2] != CHANNEL
            ]
            costs.append((f"{nick}: {text}", lines))
        database.close()
    for client in [*players.values(), stranger]:
        client.quit()
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description="Counts the IRC lines of whole games.")
    parser.add_argument("binary", type=Path)
    parser.add_argument("--base-port", type=int, default=16800, help="for the servers (16800)")
    parser.add_argument("--show", action="store_true", help="print every line")
    arguments = parser.parse_args()
    with lab(arguments.base_port) as ports, tempfile.TemporaryDirectory() as work:
        print(f"{'game':14} answers  lines  in room  private  per answer  most")
        for transcript in sorted(TESTS.glob("transcripts/*/whole_game.txt")):
            home = Path(tempfile.mkdtemp(dir=work))
            costs = play(arguments.binary.resolve(), ports["IRC_FAST_PORT"], transcript, home)
            counts = [len(lines) for _, lines in costs if lines]
            total = sum(counts)
            public = sum(line.startswith(CHANNEL) for _, lines in costs for line in lines)
            print(
                f"{transcript.parent.name:14} {len(counts):7} {total:6} {public:8} "
                f"{total - public:8} {total / len(counts):11.2f} {max(counts):5}"
            )
            for move, lines in costs if arguments.show else []:
                print(f"  {move}", *lines, sep="\n      ")


if __name__ == "__main__":
    main()
