"""Text and scopes at the edges of what DSH takes.

Left out are accidents of JavaScript that nobody should have to copy: lone surrogates, drive
letters beyond ASCII and integers beyond 2**53.
"""

from ...fuzzkit.draw import Draw

_TRIMMED = " \t\n\r\v\f\xa0\ufeff\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_KEPT = "\x85\x1c\x1d\x1e\x1f\u200b\u180e"  # blank to Python or to the eye, but not to JavaScript
_WORDS = ("a", "Fix it", "two  spaces", "line\nbreak", "Cafe\u0301", "\U0001f600")
_WIDTHS = {"x": 1, "\xe9": 1, "\u754c": 1, "\U0001f600": 2}  # in UTF-16 units

_NESTED = ("src", "src/a", "src/a/b.py", "src/ab", "src2", "lib", "lib/src", "Src", "a")
_ODD = ("src/**", "*", "src/*.py", " src", "src ", " ", ".git", "...", "..a", "a..b", "src/a.")
_COLONS = ("ab:c", "1:x", "src/c:")
_PREFIXES = ("", "./", ".\\")
_SUFFIXES = ("", "/", "//", "\\", "/\\")
_REFUSED = (
    *("", ".", "./", "/", "..", "\\"),
    *("/src", "\\src", "//src", ".//src", "././src"),
    *("C:/src", "c:/src", "C:\\src", "z:src", "./C:/src"),
    *("src//a", "src\\\\a", "src/./a", "src/.", "../src", "src/../a", "src/..", "src\\..\\a"),
)


def padded(draw: Draw, text: str) -> str:
    before, after = (draw.pick(("", " ", draw.pick(_TRIMMED), _TRIMMED)) for _ in range(2))
    return before + text + after


def unpadded(draw: Draw, text: str) -> str:
    """With a character at one end that looks as if it would be trimmed."""
    return draw.pick(("{0}{1}", "{1}{0}")).format(text, draw.pick(_KEPT))


def text(draw: Draw, limit: int, risk: int) -> str:
    """`risk` is the chance, in percent, of a value that has to be refused."""
    if draw.chance(risk):
        return draw.pick(("", padded(draw, " "), _of_length(draw, limit + 1)))
    match draw.weighted({"word": 10, "padded": 2, "unpadded": 2, "longest": 2}):
        case "padded":
            return padded(draw, draw.pick(_WORDS))
        case "unpadded":
            return unpadded(draw, draw.pick(("a", "")))
        case "longest":
            return padded(draw, _of_length(draw, limit))
    return draw.pick(_WORDS)


def scopes(draw: Draw, risk: int) -> list[str]:
    drawn = [_scope(draw) for _ in range(draw.pick((1, 1, 2, 0, 3)))]
    if drawn and draw.chance(15):
        draw.insert(drawn, drawn[0] + draw.pick(_SUFFIXES))
    if draw.chance(risk):
        draw.insert(drawn, draw.pick(_REFUSED))
    return drawn


def _scope(draw: Draw) -> str:
    scope = draw.pick(_ODD + _COLONS if draw.chance(20) else _NESTED)
    if not draw.chance(30):
        return scope
    return draw.pick(_PREFIXES) + scope.replace("/", draw.pick("/\\")) + draw.pick(_SUFFIXES)


def _of_length(draw: Draw, units: int) -> str:
    letter = draw.pick(list(_WIDTHS))
    whole, rest = divmod(units, _WIDTHS[letter])
    return letter * whole + "x" * rest
