"""Builds the folder that the shipped model is trained on: python -m fitting.stories.material CORPUS FOLDER"""

import sys
from pathlib import Path

from fitting.stories.bulletins import splice_bulletins
from fitting.stories.newsroom import FITTING_DAYS, hours, lay_out_hour, lay_out_tapes
from fitting.stories.written import lay_out_written


def main(corpus: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for captions in hours(corpus, FITTING_DAYS):
        lay_out_hour(captions, folder)
    lay_out_tapes(corpus, folder)
    lay_out_written(folder)
    splice_bulletins(corpus, "fit", folder)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
