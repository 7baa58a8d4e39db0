#!/usr/bin/env python3
"""Keeps many tables in play on InspIRCd, and prints the daemon's memory and file descriptors.

    benches/soak.py target/release/greenroom [--minutes 30] [--tables 1000]

Two guests at each table type the lines of each game's whole_game.txt in turn, one every five
seconds, then end the game and open the next. Their dice differ from the transcript's, so some lines
are refused.
"""

import argparse
import asyncio
import itertools
import resource
import tempfile
from pathlib import Path

from irc_lines import BOT, CHANNEL, TESTS, daemon, lab, moves
from peers import Client, connect, rss_mib

PACE = 5.0
SAMPLES = 10


def script(game: Path) -> list[tuple[str, str, str]]:
    return [*moves(game), ("ana", CHANNEL, "!end"), ("bo", CHANNEL, "!end")]


async def play(number: int, ana: Client, bo: Client, tables: int) -> None:
    games = [script(game) for game in sorted(TESTS.glob("transcripts/*/whole_game.txt"))]
    await asyncio.sleep(PACE * number / tables)
    for game in itertools.islice(itertools.cycle(games), number % len(games), None):
        for who, target, text in game:
            place = BOT if target == BOT else ana.room
            (ana if who == "ana" else bo).transport.write(f"PRIVMSG {place} :{text}\r\n".encode())
            await asyncio.sleep(PACE)


async def soak(binary: Path, port: int, home: Path, tables: int, minutes: float) -> None:
    rooms = [f"#t{number}" for number in range(tables)]
    pairs: list[list[Client]] = []
    for some in (rooms[at : at + 200] for at in range(0, tables, 200)):
        pairs += await asyncio.gather(*map(pair, some, itertools.repeat(port)))
    flood = "flood = { burst = 9999, lines_per_second = 9999.0 }"
    with daemon(binary, port, home, flood, [CHANNEL, *rooms]) as pid:
        await pairs[-1][0].ask("", f":{BOT}!", " JOIN ")
        watcher = await connect(CHANNEL, port)
        games = [asyncio.create_task(play(n, ana, bo, tables)) for n, (ana, bo) in enumerate(pairs)]
        print("minute  resident MiB  descriptors  database MiB  !games answered in ms")
        for sample in range(1, SAMPLES + 1):
            await asyncio.sleep(60 * minutes / SAMPLES)
            descriptors = len(list(Path(f"/proc/{pid}/fd").iterdir()))
            stored = (home / "greenroom.db").stat().st_size / 2**20
            answered = 1000 * await watcher.command(BOT, "!games")
            row = f"{minutes * sample / SAMPLES:6.1f}{rss_mib(pid):14.1f}{descriptors:13}"
            print(f"{row}{stored:14.1f}{answered:23.1f}", flush=True)
        for game in games:
            game.cancel()


async def pair(room: str, port: int) -> list[Client]:
    return list(await asyncio.gather(connect(room, port), connect(room, port)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("binary", type=Path)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--tables", type=int, default=1000)
    parser.add_argument("--base-port", type=int, default=16950)
    args = parser.parse_args()
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with lab(args.base_port) as ports, tempfile.TemporaryDirectory() as home:
        asyncio.run(
            soak(args.binary, ports["IRC_FAST_PORT"], Path(home), args.tables, args.minutes)
        )


if __name__ == "__main__":
    main()
