name: vfxrender batch
description: Render the scenes that changed, on a Linux runner with no GPU.
branding:
  icon: film
  color: purple

inputs:
  paths:
    description: Scene files and folders to search, one a line.
    default: scenes
  out-dir:
    description: The folder for the outputs and their records.
    default: out
  each:
    description: PATH=GLOB, to render each scene once for each file.
  set:
    description: PATH=VALUE changes to every scene, one a line.
  var:
    description: NAME=VALUE variables for every scene, one a line.
  row:
    description: The id or number of the one row of a table to render.
  quality:
    description: draft, standard or high.
  shard:
    description: K/N, this job's share in a matrix.
  jobs:
    description: The number of worker processes.
  timeout:
    description: The seconds that one scene may take.
  root:
    description: The folder under which scenes may read. By default the checkout.
  embed:
    description: The URL at which a site serves the output folder, to write HTML for each scene.
  junit:
    description: Where to write a JUnit XML report.
  gallery:
    description: Write index.html, a page of the clips.
    default: "false"
  prune:
    description: Remove recorded outputs that no scene makes any more.
    default: "false"
  force:
    description: Render everything.
    default: "false"
  verify:
    description: Render nothing, and fail if the checked-out outputs are stale. The cache is then not used.
    default: "false"
  check-picture:
    description: Fail the jobs in which `check --picture` finds anything, and annotate the findings.
    default: "false"
  cache:
    description: Keep the output folder and the drawn shots between runs.
    default: "true"

outputs:
  rendered:
    description: The number of jobs that were rendered.
    value: ${{ steps.report.outputs.rendered }}
  cached:
    description: The number of jobs that were up to date.
    value: ${{ steps.report.outputs.cached }}
  stale:
    description: The number of jobs that `verify` found out of date.
    value: ${{ steps.report.outputs.stale }}
  failed:
    description: The number of jobs that failed.
    value: ${{ steps.report.outputs.failed }}
  report:
    description: The path of the batch's JSON report.
    value: ${{ steps.report.outputs.report }}

runs:
  using: composite
  steps:
    # `verify` draws nothing, but Skia reads some SVG files, and loads only with these libraries.
    - name: Install the OpenGL driver
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/scripts/system-packages.sh" driver

    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install vfxrender
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        # These decide what is made. A run with `force` or `prune` shares the cache of a run without.
        VFX_BATCH: |
          ${{ toJSON(inputs.paths) }} ${{ toJSON(inputs.out-dir) }} ${{ toJSON(inputs.each) }}
          ${{ toJSON(inputs.set) }} ${{ toJSON(inputs.var) }} ${{ toJSON(inputs.quality) }} ${{ toJSON(inputs.shard) }}
      run: |
        home="$RUNNER_TEMP/vfxrender"
        rm -rf "$home/cache" "$home/segments"  # those of an earlier use in this job
        sh "$GITHUB_ACTION_PATH/scripts/system-packages.sh" compiler "$PYTHON"
        # -I keeps Python from importing anything out of the checkout, which may be a stranger's.
        "$PYTHON" -I -m venv "$home/venv"
        "$home/venv/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        # Only the command goes on the path, so that later steps keep their own Python.
        mkdir -p "$home/bin"
        ln -sf "$home/venv/bin/vfxrender" "$home/bin/"
        echo "$home/bin" >> "$GITHUB_PATH"
        echo "cache=vfxrender-$(printf '%s' "$VFX_BATCH" | sha256sum | cut -c 1-16)" >> "$GITHUB_OUTPUT"

    # The cache is a folder of its own, so that restoring it cannot touch the checkout. The newest entry wins.
    - if: inputs.cache == 'true' && inputs.verify != 'true'
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/vfxrender/cache
        key: ${{ steps.install.outputs.cache }}
        restore-keys: ${{ steps.install.outputs.cache }}-

    - if: inputs.cache == 'true' && inputs.verify != 'true'
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/vfxrender/segments
        key: segments-${{ steps.install.outputs.cache }}
        restore-keys: segments-${{ steps.install.outputs.cache }}-

    - id: restore
      name: Take from the cache what the output folder lacks
      if: inputs.cache == 'true' && inputs.verify != 'true'
      shell: bash
      env:
        VFX_OUT_DIR: ${{ inputs.out-dir }}
      run: |
        home="$RUNNER_TEMP/vfxrender"
        "$home/venv/bin/python" -I "$GITHUB_ACTION_PATH/scripts/action.py" restore "$home/cache" "$VFX_OUT_DIR"

    - id: batch
      name: Render
      shell: bash
      env:
        VFX_PATHS: ${{ inputs.paths }}
        VFX_OUT_DIR: ${{ inputs.out-dir }}
        VFX_EACH: ${{ inputs.each }}
        VFX_SET: ${{ inputs.set }}
        VFX_VAR: ${{ inputs.var }}
        VFX_ROW: ${{ inputs.row }}
        VFX_QUALITY: ${{ inputs.quality }}
        VFX_SHARD: ${{ inputs.shard }}
        VFX_JOBS: ${{ inputs.jobs }}
        VFX_TIMEOUT: ${{ inputs.timeout }}
        VFX_ROOT: ${{ inputs.root }}
        VFX_EMBED: ${{ inputs.embed }}
        VFX_JUNIT: ${{ inputs.junit }}
        VFX_GALLERY: ${{ inputs.gallery }}
        VFX_PRUNE: ${{ inputs.prune }}
        VFX_FORCE: ${{ inputs.force }}
        VFX_VERIFY: ${{ inputs.verify }}
        VFX_CHECK_PICTURE: ${{ inputs.check-picture }}
      run: |
        # The whole folder is uploaded after each run that renders, so it is kept small.
        export VFXRENDER_CACHE="${RUNNER_TEMP:-/tmp}/vfxrender/segments"
        export VFXRENDER_CACHE_BYTES="${VFXRENDER_CACHE_BYTES:-500MB}"
        words=()
        each_line() {
          while IFS= read -r line; do
            if [ -n "$line" ]; then words+=("$1$line"); fi
          done <<< "$2"
        }
        switch() {
          case "$2" in
            true) words+=("--$1") ;;
            false | "") ;;
            *) echo "the input $1 must be true or false" >&2; exit 2 ;;
          esac
        }
        each_line --out-dir= "$VFX_OUT_DIR"
        each_line --each= "$VFX_EACH"
        each_line --set= "$VFX_SET"
        each_line --var= "$VFX_VAR"
        each_line --row= "$VFX_ROW"
        each_line --quality= "$VFX_QUALITY"
        each_line --shard= "$VFX_SHARD"
        each_line --jobs= "$VFX_JOBS"
        each_line --timeout= "$VFX_TIMEOUT"
        each_line --root= "$VFX_ROOT"
        each_line --embed= "$VFX_EMBED"
        each_line --junit= "$VFX_JUNIT"
        switch gallery "$VFX_GALLERY"
        switch prune "$VFX_PRUNE"
        switch force "$VFX_FORCE"
        switch verify "$VFX_VERIFY"
        switch check-picture "$VFX_CHECK_PICTURE"
        words+=(--)
        each_line "" "$VFX_PATHS"
        report=$(mktemp "${RUNNER_TEMP:-/tmp}/vfxrender-report-XXXXXX.json")
        echo "report=$report" >> "${GITHUB_OUTPUT:-/dev/null}"
        note_segments() {
          if [ -n "$(find "$VFXRENDER_CACHE" -name '*.segment' -newer "$began" -print -quit 2> /dev/null)" ]; then
            echo "segments=used" >> "${GITHUB_OUTPUT:-/dev/null}"
          fi
        }
        began=$(mktemp "${RUNNER_TEMP:-/tmp}/vfxrender-began-XXXXXX")
        trap note_segments EXIT
        vfxrender batch --json "${words[@]}" > "$report"

    - id: report
      name: Report
      if: always() && steps.batch.outputs.report
      shell: bash
      env:
        VFX_REPORT: ${{ steps.batch.outputs.report }}
      run: |
        "$RUNNER_TEMP/vfxrender/venv/bin/python" -I "$GITHUB_ACTION_PATH/scripts/action.py" report "$VFX_REPORT"

    # Also after a failure, so that the next run does only what is left.
    - id: collect
      name: Gather the outputs for the cache
      if: always() && steps.restore.outcome == 'success'
      shell: bash
      env:
        VFX_OUT_DIR: ${{ inputs.out-dir }}
      run: |
        home="$RUNNER_TEMP/vfxrender"
        "$home/venv/bin/python" -I "$GITHUB_ACTION_PATH/scripts/action.py" collect "$home/cache" "$VFX_OUT_DIR"

    - if: always() && steps.collect.outcome == 'success' && steps.collect.outputs.contents != steps.restore.outputs.contents
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/vfxrender/cache
        key: ${{ steps.install.outputs.cache }}-${{ github.run_id }}-${{ github.run_attempt }}-${{ steps.collect.outputs.contents }}

    - if: always() && inputs.cache == 'true' && steps.batch.outputs.segments
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/vfxrender/segments
        key: segments-${{ steps.install.outputs.cache }}-${{ github.run_id }}-${{ github.run_attempt }}
