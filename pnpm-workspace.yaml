packages:
  - packages/*
  - apps/*

onlyBuiltDependencies:
  - esbuild

# Its package holds the binary for every platform.
ignoredBuiltDependencies:
  - koffi
