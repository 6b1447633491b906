packages:
  - packages/*
  - apps/*

# Refuse any dependency that has left Node 20 behind.
engineStrict: true
overrides:
  strip-json-comments@5: 5.0.3
  # The tests of OpenAI Agents here reach no model. test/release runs it unchanged, on Node 22.
  openai@7: ^6.0.0

# Their binaries come inside packages, so their install scripts have nothing to do.
ignoredBuiltDependencies:
  - "@photostructure/sqlite"
  - esbuild
