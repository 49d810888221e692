# It runs the launchcheck that you have installed, which sees your torch and your toolkit.
- id: launchcheck
  name: launchcheck
  description: Checks the CUDA kernel launches of the files that changed.
  entry: launchcheck
  language: system
  files: \.(cu|cuh|h|hh|hpp|hxx)$
  require_serial: true
