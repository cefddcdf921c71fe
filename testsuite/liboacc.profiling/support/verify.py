"""Usage: verify.py profile|trace|partial-trace FILE.  Checks what workload.c left there."""
import collections
import json
import os
import sys

ODD = 'a "b"\\\n\xff\xe9.c:30'
MOVES = os.environ["ACC_DEVICE_TYPE"] not in ("host", "multicore")


def profile(report):
    rows = {row["place"]: row for row in report["places"]}
    assert report["version"] == 1 and set(rows) == {"port.c:10", "port.c:20", ODD}
    slow, quick = rows["port.c:10"], rows["port.c:20"]
    assert slow["calls"] == slow["kernels"]["count"] == 8 and slow["kernel"] == "increment_slowly"
    assert quick["calls"] == 100 and quick["global"] == [1024] and quick["line"] == 20
    assert quick["uploads"]["bytes"] == quick["downloads"]["bytes"] == 409600 * MOVES
    # A chain of a million multiplications takes over 0.1 ms anywhere; issuing it does not.
    assert slow["kernels"]["nanoseconds"] > 8 * 100000
    costs = [sum(row[part]["nanoseconds"] for part in ("kernels", "uploads", "downloads"))
             for row in report["places"]]
    assert costs == sorted(costs, reverse=True)
    assert (report["devices"][0]["peak_bytes"] >= 8200) == MOVES


def slices_nest(slices):
    ends = []
    for event in sorted(slices, key=lambda event: (event["ts"], -event["dur"])):
        start, end = round(event["ts"] * 1000), round(event["ts"] * 1000) + round(event["dur"] * 1000)
        while ends and ends[-1] <= start:
            ends.pop()
        assert not ends or end <= ends[-1], event
        ends.append(end)


def trace(report):
    phases = collections.defaultdict(list)
    for event in report["traceEvents"]:
        phases[event["ph"]].append(event)
    lanes = {event["tid"]: event["args"]["name"] for event in phases["M"] if "tid" in event}
    assert {"host thread 0", "host thread 1"} < set(lanes.values())
    for lane in lanes:
        slices_nest([event for event in phases["X"] if event["tid"] == lane])
    for on_host in True, False:
        names = collections.Counter(event["name"] for event in phases["X"]
                                    if lanes[event["tid"]].startswith("host thread") == on_host)
        assert (names["port.c:10"], names["port.c:20"], names[ODD]) == (8, 100, 1), names
        assert names["download"] == 101 * MOVES
    issued = {int(event["id"], 16): event["ts"] for event in phases["s"]}
    assert len(issued) == len(phases["f"]) >= 109
    assert all(issued[int(event["id"], 16)] <= event["ts"] for event in phases["f"])
    assert max([event["args"]["bytes"] for event in phases["C"]], default=0) == 8200 * MOVES


def partial_trace(report):
    assert any(event["name"] == "port.c:20" for event in report["traceEvents"])


with open(sys.argv[2], encoding="utf-8") as file:
    {"profile": profile, "trace": trace, "partial-trace": partial_trace}[sys.argv[1]](json.load(file))
