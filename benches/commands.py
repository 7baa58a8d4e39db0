#!/usr/bin/env python3
"""Times each command of whole games, from sending it until a player has read its first answer.

    benches/commands.py target/release/greenroom [irc] [matrix]

Two players play each game's whole_game.txt, and undo and repeat the first move after !start.
The servers are InspIRCd and Synapse, with their limits lifted. The Matrix rooms are encrypted.
Answers are known by their opening words, so a game that strays from its transcript times out.
"""

import argparse
import asyncio
import re
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import irc_lines
import matrix

TRANSCRIPTS = sorted(irc_lines.TESTS.glob("transcripts/*/whole_game.txt"))
Timings = list[tuple[str, float]]


def letters(text: str) -> str:
    """What is left of a text on every network, whatever its formatting."""
    return re.sub(r"[\W_]", "", text)


@dataclass
class Move:
    line: str
    # Each answer's reader and opening letters.
    answers: list[tuple[str, str]]

    def __post_init__(self) -> None:
        who, _, self.text = self.line.partition(": ")
        self.player, self.private = who.split()[0], "private" in who
        self.command = self.text.split()[0] if self.text.startswith("!") else "(text)"


def script(transcript: Path) -> list[Move]:
    moves: list[Move] = []
    for line in transcript.read_text().splitlines():
        if answer := re.match(r" {4}bot(?: \(to (\w+)\))?: (.*)", line):
            moves[-1].answers.append((answer[1] or moves[-1].player, letters(answer[2])[:30]))
        elif line[:1].isalpha():
            moves.append(Move(line, []))
    at = [move.command for move in moves].index("!start") + 1
    first = moves[at]
    moves[at:at] = [first, Move(f"{first.player}: !undo", [(first.player, "Undone")])]
    return moves


def play_irc(binary: Path, port: int, moves: list[Move]) -> Timings:
    players, timings = irc_lines.seat(port), []
    with tempfile.TemporaryDirectory() as home, irc_lines.daemon(binary, port, Path(home)):
        players["ana"].until(f":{irc_lines.BOT}!")
        for move in moves:
            for player in players.values():
                player.fence()
            heard, times = dict.fromkeys(players, ""), []
            start = time.perf_counter()
            for nick, target, text in irc_lines.pieces(move.line):
                players[nick].send(f"PRIVMSG {target} :{text}")
            for reader, opening in move.answers:
                while opening not in heard[reader]:
                    heard[reader] += letters(players[reader].until(f":{irc_lines.BOT}!")[-1])
                times.append(time.perf_counter())
            if times:
                timings.append((move.command, times[0] - start))
            else:
                players[move.player].fence()
    for player in players.values():
        player.quit()
    return timings


def read_at(player: matrix.Player, opening: str) -> list[float]:
    heard = (message for room in player.heard.values() for message in room)
    return [when for when, text in heard if opening in letters(text)]


def chats(player: matrix.Player, bot: matrix.Bot, table: str) -> list[str]:
    rooms = player.client.rooms
    return [room for room in rooms if room != table and bot.user in rooms[room].users]


async def play_matrix(
    server: matrix.Server, players: dict[str, matrix.Player], moves: list[Move]
) -> Timings:
    bot, timings = await server.bot(matrix.GREENROOM, "--seed=1"), []
    ana, bo = players.values()
    table = await ana.room_with(bot.user)
    await ana.client.room_invite(table, bo.user)
    await matrix.until(lambda: table in bo.client.rooms and bo.client.device_store[bot.user])
    await matrix.until(lambda: ana.client.device_store[bo.user])
    for move in moves:
        speaker, room = players[move.player], table
        async with asyncio.timeout(30):
            if move.private:
                await matrix.until(partial(chats, speaker, bot, table))
                room = chats(speaker, bot, table)[0]
            for player in players.values():
                player.heard.clear()
            answers = [partial(read_at, players[who], opening) for who, opening in move.answers]
            start = time.perf_counter()
            await speaker.say(room, move.text)
            for answer in answers:
                await matrix.until(answer)
        if answers:
            timings.append((move.command, answers[0]()[0] - start))
    bot.stop()
    return timings


def report(network: str, games: dict[str, Timings]) -> None:
    medians = []
    for game, timings in games.items():
        times = defaultdict(list)
        for command, seconds in timings:
            times[command].append(seconds * 1000)
        print(f"{network}, {game}: median ms, and times sent")
        for command in sorted(times, key=lambda name: -statistics.median(times[name])):
            median = statistics.median(times[command])
            medians.append((median, f"{command} in {game}"))
            print(f"  {command:10} {median:7.1f} {len(times[command]):3}")
    every = [seconds * 1000 for timings in games.values() for _, seconds in timings]
    worst, slowest = max(medians)
    print(
        f"{network}: median {statistics.median(every):.1f} ms over {len(every)} commands;"
        f" the slowest is {slowest}, {worst:.1f} ms"
    )


def on_irc(binary: Path, base_port: int, rounds: int) -> dict[str, Timings]:
    with irc_lines.lab(base_port) as ports:
        games: dict[str, Timings] = defaultdict(list)
        for path in TRANSCRIPTS * rounds:
            games[path.parent.name] += play_irc(binary, ports["IRC_FAST_PORT"], script(path))
        return games


async def on_matrix(binary: Path, base_port: int, rounds: int) -> dict[str, Timings]:
    async with AsyncExitStack() as stack:
        home = stack.enter_context(matrix.lab(base_port))
        server = matrix.Server(f"http://127.0.0.1:{base_port}", home, binary, stack)
        players = {name: await server.player(name) for name in ("ana", "bo")}
        games: dict[str, Timings] = defaultdict(list)
        for path in TRANSCRIPTS * rounds:
            games[path.parent.name] += await play_matrix(server, players, script(path))
        return games


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path)
    parser.add_argument("networks", nargs="*", help="irc or matrix (default: both)")
    parser.add_argument("--base-port", type=int, default=25600, help="for the servers (25600)")
    parser.add_argument("--rounds", type=int, default=5, help="times to play each game (5)")
    options = parser.parse_args()
    networks = options.networks or ["irc", "matrix"]
    if unknown := set(networks) - {"irc", "matrix"}:
        parser.error(f"no such network: {unknown.pop()}")
    binary = options.binary.resolve()
    if "irc" in networks:
        report("IRC", on_irc(binary, options.base_port, options.rounds))
    if "matrix" in networks:
        report("Matrix", asyncio.run(on_matrix(binary, options.base_port + 100, options.rounds)))


if __name__ == "__main__":
    main()
