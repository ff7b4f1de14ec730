name: mqlab
description: Runs an mqlab scenario on real brokers, and posts its summary. It needs a Linux runner.
inputs:
  scenario:
    description: A scenario file, or a folder of them.
    required: true
  flags:
    description: More flags for "mqlab run", one argument a line. An application's command must be given here.
    default: ""
  out:
    description: The run folder, which must be new or empty. It is uploaded as an artifact.
    default: mqlab-result
  artifact:
    description: The artifact's name, which must differ from use to use in a workflow.
    default: mqlab-result
  comment:
    description: 'Also post the summary on the pull request. The job needs "pull-requests: write".'
    default: "false"
outputs:
  exit-code:
    description: 0 pass, 1 fail, 2 bad input, 3 unknown, 4 could not run. All but 0 fail the step.
    value: ${{ steps.run.outputs.exit-code }}
runs:
  using: composite
  steps:
    - uses: actions/setup-java@v4
      with:
        distribution: temurin
        java-version: "17"
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/mqlab
          ~/.m2
        key: mqlab-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles(inputs.scenario) }}
        restore-keys: mqlab-${{ runner.os }}-${{ runner.arch }}-
    # Inputs go through the environment, so that the shell never reads them as code.
    - id: run
      shell: bash
      env:
        SCENARIO: ${{ inputs.scenario }}
        FLAGS: ${{ inputs.flags }}
        OUT: ${{ inputs.out }}
      run: '"$GITHUB_ACTION_PATH/scripts/github-action"'
    - if: always()
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
        if-no-files-found: ignore
    - if: always() && inputs.comment == 'true' && github.event.pull_request && steps.run.outputs.summary
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        SUMMARY: ${{ steps.run.outputs.summary }}
      run: gh pr comment "$PULL_REQUEST" --body-file "$SUMMARY"
