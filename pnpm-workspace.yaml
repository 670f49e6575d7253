packages:
  - packages/*
  - apps/*
  - examples/embedding
  - examples/vite

onlyBuiltDependencies:
  - esbuild

# Its package holds the binary for every platform.
ignoredBuiltDependencies:
  - koffi

# .npmrc silences npm, and would silence pnpm too.
loglevel: info
