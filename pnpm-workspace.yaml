packages:
  - packages/*
  - apps/*
  - examples/embedding
  - examples/vite

# For tests and examples. As dependencies they would make circles, and npm could not install the root from git.
publicHoistPattern:
  - '@tazza/testkit'
  - '@tazza/vm'
  - '@tazza/heap-gc'

onlyBuiltDependencies:
  - esbuild

# Its package holds the binary for every platform.
ignoredBuiltDependencies:
  - koffi

# .npmrc silences npm, and would silence pnpm too.
loglevel: info
overrides:
  # It lists its test runner as a dependency.
  'lcms-wasm>tape': '-'
