name: Set up
description: Rust, Node and browsers for ./dev, which installs the rest itself

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 22
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/inforce/tools
          ~/.cargo/registry
        key: tools-${{ runner.os }}-${{ hashFiles('dev', 'Cargo.lock') }}
        restore-keys: tools-${{ runner.os }}-
    - shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt --target wasm32-unknown-unknown
        rustup default 1.95
        # Ubuntu's chromium is a snap, which cannot read the tests' temporary folders.
        echo "CHROMIUM=$(command -v google-chrome)" >>"$GITHUB_ENV"
