"""How quickly the catalogue answers with 10,000 descriptions. They and their index are kept for the next run."""

import json
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.catalogue_collection import CHARACTERS, GENRES, LONGEST, WORDS, build, draw
from benchmarks.common import MPEG7GEN, ffmpeg, measure, print_table
from mpeg7gen.catalogue.following import update_index
from mpeg7gen.catalogue.index import Index, key_of
from mpeg7gen.catalogue.sequences import MACHINES
from mpeg7gen.catalogue.web.app import create_app
from mpeg7gen.catalogue.web.guard import Guard
from mpeg7gen.catalogue.web.site import Site
from mpeg7gen.media.preview import Preview
from mpeg7gen.storage import open_store
from tests.catalogue.browser import chromium, serving

KEPT = Path(tempfile.gettempdir()) / "mpeg7gen-catalogue-benchmark"
REQUESTS = 20  # of each kind, for each run
_MPEG2 = "-c:v mpeg2video -flags +ildct -pix_fmt yuv422p"
_MASTERS = {
    "MPEG-2 576i in MXF": f"-vf scale=720:576,setfield=tff {_MPEG2} -b:v 30M -g 1 .mxf",
    "MPEG-2 1080i in MXF": f"-vf scale=1920:1080,setfield=tff {_MPEG2} -b:v 50M -g 12 .mxf",
    "ProRes 422 1080p": "-vf scale=1920:1080 -c:v prores .mov",
}

# Zooms in and out twice and moves along, a step in every frame. Gives the milliseconds that each frame took.
_ZOOMING = """async () => {
  const canvas = document.querySelector("canvas"), box = canvas.getBoundingClientRect(), frames = [];
  let last = await new Promise(requestAnimationFrame);
  for (let step = 0; step < 300; step++) {
    const move = step < 240 ? { ctrlKey: true, deltaY: step % 120 < 60 ? -10 : 9 } : { deltaX: 20 };
    canvas.dispatchEvent(new WheelEvent("wheel", { ...move, clientX: box.x + 300, clientY: box.y + 90 }));
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
}"""


def speed(_corpus: Path, _work: Path, runs: int) -> None:
    destination, state = KEPT / "descriptions", KEPT / "state"
    if not destination.exists():
        build(KEPT / "unfinished")
        (KEPT / "unfinished").rename(destination)
    store = open_store(str(destination))
    index = Index(state, store.location)
    first_time = index.path.with_name(f"{index.path.name}-cost.json")
    if not first_time.exists():
        cost = measure(*MPEG7GEN, "search", destination, "nothing", "--state", state)
        first_time.write_text(
            json.dumps(f"{cost.seconds:.0f} s, {cost.cpu_seconds:.0f} s of CPU, {cost.megabytes:.0f} MB")
        )
    began = time.perf_counter()
    again = update_index(index, store).indexed, time.perf_counter() - began
    command = measure(*MPEG7GEN, "search", destination, WORDS[0], "--state", state)
    [(programmes, seconds)] = index.rows("SELECT count(*), total(duration) FROM programmes")
    print_table(
        f"The index of {programmes:,} made-up descriptions, {seconds / 3600:,.0f} hours",
        ["What", "Cost"],
        [
            [
                f"Indexing {sum(each.size for each in store.entries('.xml')) / 1e9:.1f} GB of XML",
                json.loads(first_time.read_text()),
            ],
            ["Size of the index", f"{index.path.stat().st_size / 1e6:.0f} MB"],
            ["A restart", "{} indexed again, {:.2f} s".format(*again)],
            ["`search`, from start to exit", f"{command.seconds:.2f} s, {command.cpu_seconds:.2f} s of CPU"],
        ],
    )
    with serving(destination, state) as address:
        _requests(address, Site(index, store), runs)
        _long_page(address)


def _kinds(keys: list[str]) -> dict[str, Callable[[], str]]:
    chance = random.Random(1)

    def api(path: str, **arguments: object) -> str:
        return f"/api/{path}?{urlencode(arguments)}"

    def common(count: int) -> str:
        return " ".join(chance.sample(WORDS[:20], count))

    def folder() -> str:
        return f"year {chance.randrange(40):02}"

    return {
        "One of the 20 commonest words": lambda: api("search", q=common(1)),
        "A rare word": lambda: api("search", q=chance.choice(WORDS[1000:])),
        "Two to four words, as often as spoken": lambda: api(
            "search", q=" ".join(draw(chance, WORDS, chance.randint(2, 4)))
        ),
        "Two to four of the commonest words": lambda: api("search", q=common(chance.randint(2, 4))),
        "A phrase of the commonest words": lambda: api("search", q=f'"{common(chance.randint(2, 3))}"'),
        "The start of a word": lambda: api("search", q=chance.choice(WORDS[84:1000])[:3] + "*"),
        "One to three Chinese characters": lambda: api(
            "search", q="".join(draw(chance, CHARACTERS, chance.randint(1, 3)))
        ),
        "A common word in one folder": lambda: api("search", q=common(1), folder=folder()),
        "A common word in one programme": lambda: api("search", q=common(1), programme=chance.choice(keys)),
        "Structure": lambda: api("structure", machine=chance.choice(MACHINES), speech_min=chance.randrange(0, 80, 5)),
        "The collection": lambda: api(
            "collection", order=chance.choice(("newest", "title")), offset=chance.randrange(9000)
        ),
        "The collection, with facets chosen": lambda: api(
            "collection", holds="transcript", **chance.choice(({"genre": chance.choice(GENRES)}, {"folder": folder()}))
        ),
        "A programme": lambda: f"/api/programmes/{chance.choice(keys)}",
        "The status": lambda: "/api/status",
    }


def _requests(address: str, site: Site, runs: int) -> None:
    """Each is timed over HTTP. It is then made again in this process for its CPU time, which other work cannot blur."""
    client, times = create_app(site, Guard()).test_client(), {}
    with closing(HTTPConnection(address.removeprefix("http://"))) as connection:

        def cost(url: str) -> tuple[float, float]:
            began = time.perf_counter()
            connection.request("GET", url, headers={"Accept-Encoding": "gzip"})
            response = connection.getresponse()
            assert response.read() and response.status == 200, url
            waited, began = time.perf_counter() - began, time.process_time()
            client.get(url)
            return 1000 * waited, 1000 * (time.process_time() - began)

        for kind, url in _kinds(site.index.column("SELECT key FROM records")).items():
            times[kind] = [cost(url()) for _ in range(REQUESTS * runs)]
    times["All"] = [each for kind in times.values() for each in kind]
    rows = [
        [kind, *(figure for column in zip(*costs, strict=True) for figure in _spread(column))]
        for kind, costs in times.items()
    ]
    print_table("Requests, in ms", ["Request", "Median", "95%", "CPU, median", "CPU, 95%"], rows)


def _spread(times: list[float]) -> list[str]:
    return [f"{statistics.median(times):.0f}", f"{statistics.quantiles(times, n=20, method='inclusive')[-1]:.0f}"]


def _long_page(address: str) -> None:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(1000 * each["value"] for each in metrics if each["name"] == "TaskDuration")

        page.goto(f"{address}/programmes/{key_of(LONGEST)}")
        page.locator("canvas").wait_for()
        opening = busy()
        page.get_by_role("tab", name="Transcript").click()
        page.locator(".line").first.wait_for()
        listing = busy()
        frames = page.evaluate(_ZOOMING)
        zooming = (busy() - listing) / len(frames)
    print_table(
        "The page of a three-hour programme, in ms",
        ["What", "Time"],
        [
            ["Opening it: CPU", f"{opening:.0f}"],
            ["Opening the transcript: CPU", f"{listing - opening:.0f}"],
            ["A frame while zooming: CPU", f"{zooming:.1f}"],
            ["From frame to frame while zooming: median, 95%", ", ".join(_spread(frames))],
        ],
    )


def playback(corpus: Path, work: Path, _runs: int) -> None:
    rows = []
    for number, (name, options) in enumerate(_MASTERS.items()):
        *options, suffix = options.split()
        path = work / f"master-{number}{suffix}"
        ffmpeg(
            "-ss",
            80,
            "-i",
            corpus / "films/agent327.mp4",
            "-t",
            4.5,
            "-r",
            25,
            "-ar",
            48000,
            "-c:a",
            "pcm_s24le",
            *options,
            path,
        )
        preview = Preview(path, partial(path.open, "rb"), sound_tracks=[1], clock_jumps=False)
        began = time.process_time()
        piece = preview.piece(1, 4.5)
        rows.append([name, f"{time.process_time() - began:.2f}", f"{8 * len(piece) / preview.piece_seconds / 1e6:.1f}"])
    print_table("Converting a piece of two seconds", ["Master", "Seconds of CPU", "Mbit/s"], rows)
