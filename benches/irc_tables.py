#!/usr/bin/env python3
"""Times the wait for an answer as one account serves more tables under a flood limit.

benches/irc_tables.py target/release/greenroom [--lines-per-second 0.5 --tables 5 7 10]

The server is InspIRCd with stock limits, which also allow only 20 channels. Each table makes a move
with a one-line answer at random times, every 20 seconds on average, whether or not its last has
been answered. Each count of tables takes four minutes.
"""

import argparse
import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from irc_lines import BOT, Client, daemon, lab, seat

SECONDS = 200
BETWEEN_MOVES = 20


def play(number: int, ana: Client, bo: Client) -> list[float]:
    """One player moves, and the other notes when each answer comes."""
    dice = random.Random(number)
    offsets = sorted(dice.uniform(0, SECONDS) for _ in range(SECONDS // BETWEEN_MOVES))
    start = time.perf_counter()

    def move() -> None:
        for count, offset in enumerate(offsets):
            time.sleep(max(0, start + offset - time.perf_counter()))
            ana.send(f"PRIVMSG #t{number} :!town Harbour {count}")

    with ThreadPoolExecutor() as mover:
        mover.submit(move)
        waits, line = [], ""
        for count, offset in enumerate(offsets):
            # Answers that have waited together share a line.
            while f": Harbour {count}." not in line:
                line = bo.until(f":{BOT}!")[-1]
            waits.append(time.perf_counter() - start - offset)
    return waits


def measure(binary: Path, ports: dict[str, int], count: int, rate: float) -> list[float]:
    fast = ports["IRC_FAST_PORT"]
    with ThreadPoolExecutor(count) as pool, tempfile.TemporaryDirectory() as home:
        channels = [f"#t{number}" for number in range(count)]
        seated = pool.map(seat, [fast] * count, channels, map(str, range(count)))
        tables = [list(players.values()) for players in seated]
        # The games are set up at full speed, and the bot then restarts on the stock port.
        with daemon(binary, fast, Path(home), channels=channels):
            for channel, (ana, bo) in zip(channels, tables, strict=True):
                ana.until(f":{BOT}!")
                for player, text in [(ana, "!new town"), (bo, "!join"), (ana, "!start")]:
                    player.send(f"PRIVMSG {channel} :{text}")
                    player.fence()
                ana.until("!town")
        more = (
            f'moved_from = "127.0.0.1:{fast}"\nflood = {{ burst = 5, lines_per_second = {rate} }}'
        )
        with daemon(binary, ports["IRC_PORT"], Path(home), more, channels):
            for _, bo in tables:
                bo.socket.settimeout(SECONDS)
                bo.until("missed")
            time.sleep((5 + count) / rate)
            waits = list(pool.map(play, range(count), *zip(*tables, strict=True)))
    for player in sum(tables, []):
        player.quit()
    return sum(waits, [])


def main() -> None:
    parser = argparse.ArgumentParser(description="Times answers at many tables, flood-limited.")
    parser.add_argument("binary", type=lambda path: Path(path).resolve())
    parser.add_argument("--tables", type=int, nargs="+", default=[10, 15, 20])
    parser.add_argument("--lines-per-second", type=float, default=1.0)
    parser.add_argument("--base-port", type=int, default=16800, help="for the servers (16800)")
    arguments = parser.parse_args()
    with lab(arguments.base_port) as ports:
        for count in arguments.tables:
            waits = measure(arguments.binary, ports, count, arguments.lines_per_second)
            median, p95 = statistics.median(waits), statistics.quantiles(waits, n=20)[-1]
            print(f"{count:3} tables, {len(waits)} moves: median {median:.1f} s, p95 {p95:.1f} s")


if __name__ == "__main__":
    main()
