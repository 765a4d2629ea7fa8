"""Measures work in lines of Python, since a clock would make a test flaky."""

import sys


def lines_run_by(function):
    lines, outer = 0, sys.gettrace()

    def count(frame, kind, arg):
        nonlocal lines
        lines += 1
        return count

    sys.settrace(count)
    try:
        function()
    finally:
        sys.settrace(outer)
    return lines
