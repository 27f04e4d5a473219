# Each hook checks the whole repository: deleting a bundled file, or adding a sibling, can break a skill that did not
# change. pre-commit passes no deleted files, hence `always_run`.
- id: skill-lsp
  name: skill-lsp
  description: Checks Agent Skills. Builds skill-lsp on first use.
  language: python
  entry: skill-lsp check
  pass_filenames: false
  always_run: true

- id: skill-lsp-installed
  name: skill-lsp
  description: Checks Agent Skills with the skill-lsp on PATH.
  language: system
  entry: skill-lsp check
  pass_filenames: false
  always_run: true
