"""Lays the corpus out for `train genres`, a subfolder a source: python -m fitting.genres.folder CORPUS FOLDER"""

import argparse
from fnmatch import fnmatch
from pathlib import Path

SOURCE_PATTERN = "^([^/]+)/"

# The first pattern that fits a file counts. Model-labelled, nearly all by the corpus's own folders.
GENRES = {
    "adverts/*": "advert",
    "news/*": "news",
    "broadcast/documentary_fr.*": "documentary",
    "broadcast/nature_promo.*": "trailer",
    "broadcast/sports_channel.*": "sport",
    "films/tears_of_steel_*": "drama",
    "films/*": "animation",
    "historic/steamboat_willie_1928.*": "animation",
    "historic/chaplin.*": "drama",
    "historic/nosferatu_1922.*": "drama",
    "genres/film/*": "drama",
    "genres/gaming_3d/*": "gaming",
    "genres/howto/*": "how-to",
    "genres/kids/*": "children",
    "genres/lecture_education/*": "education",
    "genres/talkshow/*": "talk-show",
    "genres/travel_scenery/*": "travel",
    **{f"genres/{term}/*": term for term in ("autos", "comedy", "music", "science", "sport", "trailer")},
}
# Files that came from one place, by the corpus's sources.tsv. Any other is a source of its own.
SOURCES = {
    "adverts/chile2014_*": "chile",
    "adverts/vintage_*": "vintage",
    "films/*": "blender",
    "genres/*/msrvtt_*": "msrvtt",
    "genres/trailer/*": "trailers",
    **dict.fromkeys(("genres/music/*", "genres/travel_scenery/*", "news/us_anchor.*"), "activities"),
    **{f"genres/sport/{name}*": "activities" for name in ("boxing", "cricket", "golf", "tennis")},
    **dict.fromkeys(("broadcast/nature_promo.*", "news/silent_report.*"), "course"),
}


def lay_out(corpus: Path, folder: Path) -> None:
    for video in sorted(path for path in corpus.resolve().rglob("*") if path.suffix in (".mp4", ".webm")):
        name = video.relative_to(corpus.resolve()).as_posix()
        genre, source = (
            next((value for pattern, value in table.items() if fnmatch(name, pattern)), None)
            for table in (GENRES, SOURCES)
        )
        if genre:
            link = folder / (source or video.stem) / video.name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(video)
            link.with_suffix(".labels.csv").write_text(f"kind,start,end,label\ngenre,,,{genre}\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    lay_out(options.corpus, options.folder)
