name: usbox-harness
description: Installs usbox-harness and runs suites with it. Failures become annotations and a job summary.

inputs:
  suite:
    description: The suite files, one on each line. With none, the action only puts usbox-harness on the PATH.
  baseline:
    description: An earlier results.json. The step then fails only if something got worse.
  out:
    description: The folder for reports.
    default: usbox-out
  arguments:
    description: More arguments for `usbox-harness run`, one on each line. No shell reads them.
  archive:
    description: A .tar.gz that CPack made. Without one, the action builds its own sources, and caches the result.

# An input reaches a script only through the environment, so that no shell takes it for code.
runs:
  using: composite
  steps:
    - id: locate
      shell: bash
      env:
        USBOX_ARCHIVE: ${{ inputs.archive }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" locate
    - id: cache
      if: inputs.archive == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.locate.outputs.prefix }}
        key: ${{ steps.locate.outputs.key }}
    - shell: bash
      env:
        USBOX_ARCHIVE: ${{ inputs.archive }}
        USBOX_PREFIX: ${{ steps.locate.outputs.prefix }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" install
    # Saved before the suites run, since a job that fails would save nothing at its end.
    - if: inputs.archive == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.locate.outputs.prefix }}
        key: ${{ steps.locate.outputs.key }}
    - if: inputs.suite != ''
      shell: bash
      env:
        USBOX_PREFIX: ${{ steps.locate.outputs.prefix }}
        USBOX_SUITE: ${{ inputs.suite }}
        USBOX_BASELINE: ${{ inputs.baseline }}
        USBOX_OUT: ${{ inputs.out }}
        USBOX_ARGUMENTS: ${{ inputs.arguments }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" run
