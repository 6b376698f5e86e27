- id: inforce
  name: inforce check
  description: Fails when a project's instructions do not reach its coding agents.
  # pre-commit cannot build one member of a Cargo workspace, so this runs the inforce on your PATH.
  language: system
  entry: inforce check
  # Any file can matter: moving one makes a path in a guide dead.
  always_run: true
  pass_filenames: false
