"""Runs tests: `python3 -m harness [-k WORD] PATH...`, with tests/ on PYTHONPATH.

A path is a unittest module, a one-file test (see filetest.py) or a folder of one-file tests."""

import argparse
import importlib
import sys
import unittest
from pathlib import Path

from harness import filetest, skip_all


def load(path, loader):
    if path.suffix == ".py":
        sys.path.insert(0, str(path.parent))
        return [loader.loadTestsFromModule(importlib.import_module(path.stem))]
    return filetest.load(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", metavar="WORD", help="only the methods whose names hold this")
    parser.add_argument("paths", nargs="+", type=Path)
    arguments = parser.parse_args()

    loader = unittest.TestLoader()
    if arguments.k:
        loader.testNamePatterns = [f"*{arguments.k}*"]
    tests = [test for path in arguments.paths for test in load(path.resolve(), loader)]
    result = unittest.TextTestRunner().run(unittest.TestSuite(tests))
    if not result.wasSuccessful():
        sys.exit(1)
    if result.skipped:
        skip_all("; ".join(f"{test}: {reason}" for test, reason in result.skipped))
    if not result.testsRun:
        sys.exit("no tests were found")


main()
