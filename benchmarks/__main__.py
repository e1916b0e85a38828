import argparse
import logging
import platform
from importlib import import_module
from pathlib import Path

from attrcluster.scripts import headless

SUITES = [
    "partitioning",
    "hierarchical",
    "density",
    "assessment",
    "twostep",
    "regions",
    "layers",
    "sizes",
    "shapes",
    "untuned",
    "interfaces",
    "quality",
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./dev bench", description="Prints Markdown tables.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}")
    parser.add_argument(
        "--data",
        type=Path,
        help="a folder with us_counties.gpkg and labelled/; without it, tables are generated",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")
    logging.getLogger("attrcluster").setLevel(logging.ERROR)
    headless.start()
    for suite in arguments.suites or SUITES:
        print(f"\n## {suite} ({platform.machine()}, Python {platform.python_version()})\n")
        import_module(f"benchmarks.{suite}").compare(arguments.data)
