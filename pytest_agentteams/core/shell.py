"""What can be told from a shell command's text: whether it checks anything, and what git does.

Nothing is run. A line is cut into its simple commands, and each is known by its program. Whatever
is not understood counts as a possible check and as no change, so that it causes no false finding.
"""

import posixpath
import re
from collections.abc import Callable, Iterator

from .events import GitAction, GitRan

_MAX_LINE = 20_000
_HEREDOC = re.compile(r"<<-? ?['\"]?(\w+)['\"]?([^\n]*)\n.*?(?:\n\s*\1$|\Z)", re.DOTALL | re.M)
_TOKEN = re.compile(
    r"""#[^\n]*|(?:'[^']*'|"(?:[^"\\]|\\.)*+"|\\.|[<>]&|[^\s;&|()'"\\])++|[;&|()\n]"""
)
_SEPARATORS = frozenset(";&|()\n")
_ASSIGNMENT = re.compile(r"\w+=")
_REDIRECTION = re.compile(r"\d?[<>]+&?")
_PREFIXES = frozenset({"sudo", "env", "time", "command", "if", "then", "else", "do", "{", "!"})
_NO_CHECKS = frozenset(
    {
        *("cd", "pwd", "echo", "printf", "sleep", "date", "true", ":", "export", "which", "whoami"),
        *("ls", "mkdir", "rmdir", "touch", "rm", "cp", "mv", "ln", "chmod", "kill", "pkill", "ps"),
        *("tmux", "fi", "done", "}"),
    }
)
_GIT_CHECKS = frozenset({"diff", "show", "grep", "blame", "difftool", "bisect"})
_EVERYTHING = (".",)


def could_check(line: str) -> bool:
    """Whether the command may have shown or tested what a file holds."""
    if len(line) > _MAX_LINE or "$(" in line.partition("<<")[0].partition("git commit")[0]:
        return True
    return any(map(_could_check, _commands(line)))


def _could_check(words: list[str]) -> bool:
    if words[0] == "git":
        _, verb, rest = _git_parts(words)
        return verb in _GIT_CHECKS or (verb == "log" and not {"-p", "--patch"}.isdisjoint(rest))
    return words[0] not in _NO_CHECKS


def git_moves(
    actor: str, line: str, locate: Callable[[str], str], *, failed: bool = False
) -> Iterator[GitRan]:
    """What the line does to uncommitted work. `locate` turns a path in it into the team's form.

    Of a line that `failed`, the last command is not believed, nor any that follows another program.
    """
    if "git" not in line or len(line) > _MAX_LINE:
        return
    folder = "."
    staged: list[str] = []
    commands = _commands(line)
    for words in commands[:-1] if failed else commands:
        if words[0] == "cd":
            folder = posixpath.join(folder, words[-1] if len(words) > 1 else "~")
        elif words[0] == "git":
            within, verb, rest = _git_parts(words)
            move = _git_move(actor, verb, rest)
            given = move.paths if move else _operands(rest)
            located = [locate(posixpath.join(folder, within, path)) for path in given]
            if verb == "add":
                staged += located
            elif move:
                is_of_staged = (
                    move.action is GitAction.COMMIT and staged and "a" not in _flags(rest)
                )
                move.paths = tuple(staged if is_of_staged else located)
                yield move
        elif failed:
            return


def _git_move(actor: str, verb: str, rest: list[str]) -> GitRan | None:
    """Its paths are still as the command spells them."""
    flags, operands = _flags(rest), _operands(rest)
    after_dashes = tuple(rest[rest.index("--") + 1 :]) if "--" in rest else ()
    is_forced = not {"f", "force", "discard-changes"}.isdisjoint(flags)
    discard = GitAction.DISCARD
    match verb:
        case "commit":
            return GitRan(actor, "commit", GitAction.COMMIT, _EVERYTHING)
        case "reset" if "hard" in flags:
            return GitRan(actor, "reset --hard", discard, _EVERYTHING)
        case "checkout" | "switch" if is_forced and not after_dashes:
            return GitRan(actor, verb, discard, _EVERYTHING)
        case "checkout" if flags.isdisjoint({"b", "B", "p"}):
            return GitRan(actor, verb, discard, after_dashes or operands)  # a branch covers no file
        case "restore" if flags.isdisjoint({"S", "staged"}) or flags & {"W", "worktree"}:
            return GitRan(actor, verb, discard, operands)
        case "clean" if is_forced and flags.isdisjoint({"n", "dry-run", "X"}):
            return GitRan(
                actor, verb, discard, operands or _EVERYTHING, edits=False, new_files=True
            )
        case "stash" if operands[:1] in (("pop",), ("apply",)):
            return GitRan(actor, verb, GitAction.UNSTASH, _EVERYTHING)
        case "stash" if not rest or rest[0] in ("push", "save") or rest[0].startswith("-"):
            takes_new = not flags.isdisjoint({"u", "a", "include-untracked", "all"})
            paths = after_dashes or _EVERYTHING
            return GitRan(actor, verb, GitAction.STASH, paths, new_files=takes_new)
    return None


def _git_parts(words: list[str]) -> tuple[str, str, list[str]]:
    """The folder that `-C` names, the subcommand, and its arguments."""
    folder, index = ".", 1
    while index < len(words) - 1 and words[index].startswith("-"):
        if words[index] == "-C":
            folder = words[index + 1]
        index += 2 if words[index] in ("-C", "-c") else 1
    verb, *rest = words[index:] or [""]
    return folder, verb, rest


def _flags(words: list[str]) -> set[str]:
    """Long options by name, and short ones by letter."""
    flags: set[str] = set()
    for word in words:
        if word.startswith("--"):
            flags.add(word[2:])
        elif word.startswith("-"):
            flags.update(word[1:])
    return flags


def _operands(words: list[str]) -> tuple[str, ...]:
    return tuple(word for word in words if not word.startswith("-"))


def _commands(line: str) -> list[list[str]]:
    """The words of each simple command, from its program on, without quotes or redirections."""
    commands: list[list[str]] = [[]]
    is_target = False  # of a redirection
    for token in _TOKEN.findall(_HEREDOC.sub(r"\2", line) if "<<" in line else line):
        words = commands[-1]
        redirection = _REDIRECTION.match(token)
        if token in _SEPARATORS:
            commands.append([])
        elif redirection or is_target or token.startswith("#"):
            is_target = redirection is not None and redirection.end() == len(token)
        elif words:
            words.append(token.strip("'\""))
        elif token not in _PREFIXES and not _ASSIGNMENT.match(token):
            words.append(token.rpartition("/")[2])
    return [words for words in commands if words]
