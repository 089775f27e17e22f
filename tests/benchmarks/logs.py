from tests.benchmarks.harness import Row, cardcert


def rows(folder):
    for name in ("deuces-wild", "wild-five"):
        seconds = []
        for rounds in (50_000, 500_000):
            log = folder / f"{name}-{rounds}.jsonl"
            cardcert("simulate", name, "--rounds", rounds, "--seed", "bench", "--log", log)
            cost = cardcert("replay", log, repeats=2)
            seconds.append(cost.seconds)
            growth = f"{seconds[-1] / seconds[0]:.1f} times the time" * (len(seconds) - 1)
            target = "10,000/s, 12 times the time" * bool(growth)
            work = f"Replay {rounds:,} rounds of {name}"
            yield Row(work, f"{rounds / cost.seconds:,.0f}/s", target, cost.peak_mb, growth)
            log.unlink()
