- id: hipls
  name: hipls check
  description: Finds CUDA that is left to port, and what will break on AMD. Builds hipls on first use.
  entry: scripts/pre-commit-hook
  language: script
  files: &ported '\.(c|cc|cpp|cxx|cu|cuh|h|hh|hpp|hxx|hip|inc|inl|tpp|cmake|mk)$|(^|/)(CMakeLists\.txt|(GNUm|M|m)akefile|setup\.py)$'
  require_serial: true

- id: hipls-system
  name: hipls check
  description: The same, with the hipls that is installed.
  entry: hipls check
  language: system
  files: *ported
  require_serial: true
