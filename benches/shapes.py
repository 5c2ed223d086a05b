#!/usr/bin/env python3
"""Write seeded inputs of other shapes than corpus.py's: shapes.py DIR [--mb 100] [--seed 1]."""

import json
import random
from collections.abc import Callable

from corpus import WORDS, Record, ident, lines, options, stamp, text


def tiny(r: random.Random, i: int) -> Record:
    return {"id": i, "k": r.choice(WORDS), "v": r.randint(0, 999)}


def logs(r: random.Random, i: int) -> Record:
    path = f"/api/v{r.randint(1, 3)}/{r.choice(['users', 'orders', 'items'])}/{r.randint(1, 99999)}"
    return {
        "time": stamp(r),
        "epoch": 1_700_000_000 + i * 7,
        "level": r.choice(["info", "info", "info", "warn", "error"]),
        "request": {"method": r.choice(["GET", "POST"]), "path": path, "status": r.choice([200, 200, 404, 500])},
        "latency": round(r.expovariate(0.02), 3) + 0.0005,
        "message": f"user{r.randint(1, 9999)}@example.com {text(r, 6)} from 10.{r.randint(0, 255)}.0.{i % 256}",
        "tags": r.sample(WORDS, r.randint(0, 4)),
        "trace": ident(r) if r.random() < 0.7 else None,
    }


def long_strings(r: random.Random, i: int) -> Record:
    return {"id": i, "title": text(r, 6), "body": text(r, r.randint(500, 3000))}


def numbers(r: random.Random, i: int) -> Record:
    return {
        "id": i,
        "samples": [round(r.gauss(20, 8), 4) + 0.00005 for _ in range(r.randint(40, 160))],
        "counts": [r.randint(0, 100_000) for _ in range(40)],
    }


def wide(r: random.Random, i: int) -> Record:
    return {f"metric_{n:04}": r.randint(0, 9999) for n in range(2000)} | {"id": i}


def escapes(r: random.Random, i: int) -> Record:
    inner = {"user": {"id": r.getrandbits(24), "name": text(r, 2)}, "path": f"C:\\data\\{i}", "note": text(r, 12)}
    return {"offset": i, "payload": json.dumps(inner), "stack": "\n\t".join(text(r, 3) for _ in range(5))}


def trees(r: random.Random, i: int) -> Record:
    def node(depth: int) -> Record:
        children = [node(depth - 1) for _ in range(r.randint(1, 3) if depth else 0)]
        return {"name": r.choice(WORDS), "size": r.randint(1, 999), "secret": None, "children": children}

    return node(4) | {"id": i}


def posts(r: random.Random, i: int) -> Record:
    """Like the records of public social and code-hosting feeds: long, deep, mostly not ASCII, and full of escapes."""

    def prose(length: int) -> str:
        letters = 'あいうえおかきくけこの日本語東京天気привет😀✨ \n"#@'
        return "".join(r.choices(letters, k=length))

    def link() -> str:
        return f"https://example.com/{r.choice(WORDS)}/{ident(r)}"

    def post(depth: int) -> Record:
        user = {"id": r.getrandbits(40), "name": prose(8), "handle": ident(r)[:10], "about": prose(r.randint(0, 90))}
        user |= {f"{kind}_count": r.randint(0, 5000) for kind in ("followers", "friends", "listed", "posts")}
        user |= {f"{kind}_url": link() for kind in ("image", "banner", "background")}
        user |= {f"is_{kind}": r.random() < 0.2 for kind in ("verified", "protected", "translator", "default")}
        mentions = [
            {"name": prose(6), "indices": [r.randint(0, 70), r.randint(70, 140)]} for _ in range(r.randint(0, 3))
        ]
        return {
            "created": stamp(r),
            "id": r.getrandbits(52),
            "text": prose(r.randint(20, 140)),
            "source": f'<a href="{link()}" rel="nofollow">{r.choice(WORDS)}</a>',
            "reply_to": None,
            "user": user,
            "shared": post(depth - 1) if depth and r.random() < 0.7 else None,
            "entities": {"tags": [], "links": [{"url": link(), "sizes": {"small": {"w": 340}}}], "mentions": mentions},
            "shares": r.randint(0, 300),
            "language": r.choice(["ja", "ja", "ru", "en"]),
        }

    return post(2) | {"offset": i}


SHAPES: list[Callable[[random.Random, int], Record]] = [tiny, logs, long_strings, numbers, wide, escapes, trees, posts]


def main() -> None:
    args = options(__doc__)
    args.dir.mkdir(parents=True, exist_ok=True)
    r = random.Random(args.seed)
    for make in SHAPES:
        with (args.dir / f"{make.__name__}.ndjson").open("w", encoding="utf-8") as file:
            file.writelines(line + "\n" for line in lines(make, r, int(args.mb * 1e6)))


if __name__ == "__main__":
    main()
