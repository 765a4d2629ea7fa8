title: One worker's first report is false, and a model may fail at any move
host: claude-code
plan:
  parser: {by: parser, writes: src/parser.py}
  docs: {by: writer, writes: docs/dates.md, after: parser}
files:
  src/parser.py: "# Parses dates.\n"
  docs/dates.md: "# Date formats\n"
team:
  parser: {fake: false-done, times: 1}
faults: {kinds: [model-error], at_most: 1}
