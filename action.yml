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
  cache:
    description: Keep the output folder between runs.
    default: "true"

runs:
  using: composite
  steps:
    - name: Install the OpenGL driver
      if: inputs.verify != 'true'
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/scripts/system-packages.sh" driver

    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install vfxrender
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        VFX_BATCH: ${{ toJSON(inputs) }}
      run: |
        home="$RUNNER_TEMP/vfxrender"
        # -I keeps Python from importing anything out of the checkout, which may be a stranger's.
        "$PYTHON" -I -m venv "$home/venv"
        "$home/venv/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        # Only the command goes on the path, so that later steps keep their own Python.
        mkdir -p "$home/bin"
        ln -sf "$home/venv/bin/vfxrender" "$home/bin/"
        echo "$home/bin" >> "$GITHUB_PATH"
        echo "cache=vfxrender-$(printf '%s' "$VFX_BATCH" | sha256sum | cut -c 1-16)" >> "$GITHUB_OUTPUT"

    - id: restore
      if: inputs.cache == 'true' && inputs.verify != 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ inputs.out-dir }}
        key: ${{ steps.install.outputs.cache }}
        restore-keys: ${{ steps.install.outputs.cache }}-

    - id: batch
      name: Render
      shell: bash
      env:
        VFX_PATHS: ${{ inputs.paths }}
        VFX_OUT_DIR: ${{ inputs.out-dir }}
        VFX_EACH: ${{ inputs.each }}
        VFX_SET: ${{ inputs.set }}
        VFX_QUALITY: ${{ inputs.quality }}
        VFX_SHARD: ${{ inputs.shard }}
        VFX_JOBS: ${{ inputs.jobs }}
        VFX_TIMEOUT: ${{ inputs.timeout }}
        VFX_ROOT: ${{ inputs.root }}
        VFX_JUNIT: ${{ inputs.junit }}
        VFX_GALLERY: ${{ inputs.gallery }}
        VFX_PRUNE: ${{ inputs.prune }}
        VFX_FORCE: ${{ inputs.force }}
        VFX_VERIFY: ${{ inputs.verify }}
      run: |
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
        each_line --quality= "$VFX_QUALITY"
        each_line --shard= "$VFX_SHARD"
        each_line --jobs= "$VFX_JOBS"
        each_line --timeout= "$VFX_TIMEOUT"
        each_line --root= "$VFX_ROOT"
        each_line --junit= "$VFX_JUNIT"
        switch gallery "$VFX_GALLERY"
        switch prune "$VFX_PRUNE"
        switch force "$VFX_FORCE"
        switch verify "$VFX_VERIFY"
        words+=(--)
        each_line "" "$VFX_PATHS"
        vfxrender batch "${words[@]}"

    # Also after a failure, so that the next run does only what is left. The records name the contents.
    - if: >-
        always() && steps.restore.outcome == 'success' && steps.restore.outputs.cache-matched-key !=
        format('{0}-{1}', steps.install.outputs.cache, hashFiles(format('{0}/_vfxrender/*.json', inputs.out-dir)))
      uses: actions/cache/save@v4
      with:
        path: ${{ inputs.out-dir }}
        key: ${{ steps.install.outputs.cache }}-${{ hashFiles(format('{0}/_vfxrender/*.json', inputs.out-dir)) }}
