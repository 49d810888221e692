name: LaunchCheck
description: Checks a project's CUDA kernel launches, and writes the findings as SARIF.
inputs:
  arguments:
    description: What follows launchcheck, such as "-p build". Quotes work as in a shell.
    default: .
  sarif-file:
    description: Where the findings go.
    default: launchcheck.sarif
  wheel:
    description: The path or URL of a wheel to install. Without one, the action builds its own.
    default: ""
runs:
  using: composite
  steps:
    - name: Install LaunchCheck
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
      run: '"$GITHUB_ACTION_PATH/utils/action-install" "$RUNNER_TEMP/launchcheck" "$WHEEL"'
    - name: Check
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        mapfile -d '' -t words < <(xargs -r printf '%s\0' <<<"$ARGUMENTS")
        wait $!
        # The second run has its results from the first one's cache.
        "$RUNNER_TEMP/launchcheck/run" --exit-zero --format=sarif -o "$SARIF_FILE" "${words[@]}" 2>/dev/null || true
        "$RUNNER_TEMP/launchcheck/run" "${words[@]}"
