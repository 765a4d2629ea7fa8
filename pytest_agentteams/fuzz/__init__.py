"""The board fuzzer, and the Hypothesis machines and strategies that share its calls.

A host's `BoardModel` (see `fuzzkit`) draws each call knowing the board's state. A `Session` makes
the call on the board under test and on ours, compares the answers, and has the model check its
invariants. The runner plays seeded sessions until one fails, and then shrinks that one.
"""
