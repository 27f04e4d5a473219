name: skill-lsp
description: Checks Agent Skills (SKILL.md) and annotates the findings.
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: Skills, or folders above them, one a line.
    default: .
  fail-on:
    description: The least severity that fails the step (error, warning, information or hint).
  min-grade:
    description: The lowest grade that passes, from A to F.
  targets:
    description: The agents to check for, separated by commas.
  sarif-file:
    description: Also write the findings to this file as SARIF.
  program:
    description: A skill-lsp to run. Without it, this action's own source is built once and cached.

runs:
  using: composite
  steps:
    - name: Identify the source
      id: source
      if: inputs.program == ''
      shell: bash
      # hashFiles() sees only the workspace, and an action lies outside it.
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock askama.toml grammar server -type f | sort | xargs cat | git hash-object --stdin)
        echo "key=skill-lsp-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$hash" >>"$GITHUB_OUTPUT"

    - name: Restore the build
      id: cache
      if: inputs.program == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/skill-lsp
        key: ${{ steps.source.outputs.key }}

    - name: Build skill-lsp
      if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # From its own folder, so that the checked repository's Rust toolchain and Cargo settings play no part.
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --path . --root "$RUNNER_TEMP/skill-lsp"

    # Now, because a job that ends in findings would save nothing afterwards.
    - name: Save the build
      if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/skill-lsp
        key: ${{ steps.source.outputs.key }}

    - name: Check the skills
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MIN_GRADE: ${{ inputs.min-grade }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_PROGRAM: ${{ inputs.program }}
      run: bash "$GITHUB_ACTION_PATH/.github/scripts/check"
