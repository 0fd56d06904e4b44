# shellcheck shell=bash
# Finds or fetches the tools that ./run uses, and runs commands with them. Everything fetched lands
# under $root, in .pixi and .tools. Functions that change the environment do so in a subshell, so
# that the program which ./run finally starts gets the caller's own.

: "${root:?must name the top of the source tree}"
readonly pixi_version=0.69.0
readonly kib_per_compiler=$((1500 * 1024))

die() {
  echo "run: $*" >&2
  exit 2
}

in_root() (
  cd "$root" && "$@"
)

# One job a core, or fewer where memory is short.
job_count() {
  local cores by_memory
  cores=$(nproc)
  by_memory=$(($(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo) / kib_per_compiler))
  echo "${JOBS:-$((by_memory < 1 ? 1 : by_memory < cores ? by_memory : cores))}"
}

show_if_failed() {
  local output
  output=$("$@" 2>&1) || die "$output"
}

# show_if_slow MESSAGE COMMAND...: hides the command's output unless it fails or takes a while.
show_if_slow() {
  local message=$1 status=0 line early=()
  shift
  exec 3< <("$@" 2>&1)
  local command=$! deadline=$((SECONDS + 3))
  while IFS= read -r line <&3; do
    early+=("$line")
    if ((SECONDS >= deadline)); then
      printf '%s\n' "$message" "${early[@]}" >&2
      early=()
      cat <&3 >&2
    fi
  done
  exec 3<&-
  wait "$command" || status=$?
  ((status == 0 || ${#early[@]} == 0)) || printf '%s\n' "${early[@]}" >&2
  return "$status"
}

fetch_pixi() {
  local manager prefix=$root/.tools/pixi
  echo "Installing pixi $pixi_version in $prefix"
  for manager in micromamba mamba conda; do
    if command -v "$manager" >/dev/null; then
      "$manager" create --yes --quiet --prefix "$prefix" --override-channels \
        --channel conda-forge "pixi=$pixi_version"
      return
    fi
  done
  command -v curl >/dev/null || die "please install pixi, micromamba, conda or curl"
  curl --fail --silent --show-error --location https://pixi.sh/install.sh |
    PIXI_HOME=$prefix PIXI_VERSION=v$pixi_version PIXI_NO_PATH_UPDATE=1 bash
}

run_pixi() {
  local pixi
  [[ $root != *[[:space:]]* ]] || die "the compiler cannot work under a path with spaces: $root"
  if ! pixi=$(type -P pixi); then
    pixi=$root/.tools/pixi/bin/pixi
    [[ -x $pixi ]] || fetch_pixi >&2 || return
  fi
  "$pixi" "$@" --manifest-path "$root/pixi.toml"
}

install_env() {
  run_pixi install --quiet --environment "$1"
}

# in_env ENVIRONMENT COMMAND...: runs the command in one of pixi.toml's environments.
in_env() (
  local activation
  activation=$(run_pixi shell-hook --shell bash --no-completions --environment "$1") || exit
  set +u # The packages' activation scripts read unset variables.
  eval "$activation"
  # Relative paths, and a compiler known by its version, let clones share one cache.
  export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 CCACHE_COMPILERCHECK='%compiler% --version'
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  "${@:2}"
)

# in_python COMMAND...: runs the command with the JDK, Maven and the packages of requirements.txt.
# Those stay out of pixi.toml because pixi would download Spark to solve it, even for `serve`.
in_python() {
  install_venv venv "$root/scripts/requirements.txt" --system-site-packages || return
  PYTHONPATH=$root/scripts in_env clients "$root/.tools/venv/bin/$1" "${@:2}"
}

# install_venv NAME REQUIREMENTS [VENV_FLAGS]: keeps .tools/NAME in step with that file.
install_venv() {
  local venv=$root/.tools/$1 requirements=$2
  flock 3 # Two verbs may start together.
  ! cmp --silent "$requirements" "$venv/requirements.txt" || return 0
  echo "Installing Python packages in $venv" >&2
  in_env clients python -m venv --clear "${@:3}" "$venv" || return
  "$venv/bin/python" -m pip install --quiet --requirement "$requirements" || return
  cp "$requirements" "$venv/requirements.txt"
} 3<"$2"

# in_console SCRIPT: runs a script of console/package.json, whose packages the build installs.
in_console() {
  compile release --target console-packages >/dev/null
  in_env node npm --prefix "$root/console" run --silent "$1"
}

# conda-forge has none, and Playwright's own download is not to be had everywhere.
install_chromium() {
  ! command -v "${CHROMIUM:-chromium}" >/dev/null || return 0
  if ((EUID != 0)) || ! command -v apt-get >/dev/null; then
    die "the console's tests need Chromium: install it, or name its program in CHROMIUM"
  fi
  echo "Installing Chromium with apt-get"
  show_if_failed apt-get update
  show_if_failed apt-get install --yes --no-install-recommends chromium fonts-liberation
}

# configure PRESET [CMAKE_ARGS]
configure() {
  show_if_failed install_env node
  in_env default show_if_failed cmake -S "$root" --preset "$@"
}

# compile PRESET [BUILD_ARGS]
compile() {
  [[ -f $root/build/$1/build.ninja ]] || configure "$1"
  in_env default cmake --build "$root/build/$1" --parallel "$(job_count)" "${@:2}"
}

# precompile_for_tidy OUTPUT: most of clang-tidy's time would go on parsing the same headers again.
precompile_for_tidy() {
  local envs=$root/.pixi/envs target=x86_64-conda-linux-gnu
  in_env lint clang++ --no-default-config --target=$target --gcc-toolchain="$envs/default" \
    --sysroot="$envs/default/$target/sysroot" -isystem "$envs/default/include" \
    -isystem "$envs/unit/include" -std=gnu++23 -D_GLIBCXX_ASSERTIONS -DFMT_SHARED -pthread \
    -fpch-instantiate-templates -x c++-header "$root/scripts/tidy_headers.h" -o "$1"
}
