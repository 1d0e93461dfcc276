#!/usr/bin/env bash
# Tries what release/linux.sh wrote in a root that holds nothing but glibc 2.28, which is that of the compiler's sysroot.
set -euo pipefail
cd "$(dirname "$0")/.."
source release/common.sh
checkout=$PWD
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
sysroot=$cache/linux/conda/x86_64-conda-linux-gnu/sysroot

mkdir -p "$root"/{lib64,proc,tmp,dev,opt/'any name',pythons,work}
cp -L "$sysroot"/lib64/{ld-linux-x86-64.so.2,libc.so.6,libm.so.6,libdl.so.2,librt.so.1,libpthread.so.0,libutil.so.1} "$root/lib64"
tar -C "$root/opt/any name" --strip-components=1 -xzf dist/tonemill-*-linux-x64.tar.gz
cd "$root/work"

in_root() {
  # shellcheck disable=SC2016 # The inner shell expands them.
  unshare --map-root-user --mount sh -ec 'mount --rbind /proc "$1/proc"; mount --rbind /dev "$1/dev"; mount --bind "$2" "$1/pythons"
    root=$1; shift 2; exec unshare --root "$root" --wd /work "$@"' - "$root" "$cache/linux" "$@"
}
tonemill() { in_root '/opt/any name/bin/tonemill' "$@"; }

in_root /lib64/libc.so.6 | grep 'version 2\.28'
"$checkout/build/make-scene" scene.exr 320
"$checkout/build/tonemill" render scene.exr --exposure auto --look praxis -o debian.png
tonemill render scene.exr --exposure auto --look praxis -o portable.png
cmp debian.png portable.png
for format in exr tif jpg avif; do tonemill render portable.png -o "a.$format" && tonemill info "a.$format" >/dev/null; done
ffmpeg -v error -i portable.png a.bmp && JxrEncApp -i a.bmp -o a.jxr -c 0
tonemill render a.jxr -o from-jxr.png
tonemill render scene.exr --exposure auto --stage 'ocio config=ocio://default' -o aces2.png
if [[ -d $checkout/../shared/corpus ]]; then
  cp "$checkout"/../shared/{corpus/derived/codec_htj2k32_f16.exr,cases/images/new_config.ocio} .
  tonemill render codec_htj2k32_f16.exr -o htj2k.png
  tonemill render scene.exr --exposure auto --stage 'ocio config=new_config.ocio' -o new-config.png
fi

for wheel in "$checkout"/dist/tonemill-*manylinux*.whl; do
  version=${wheel%-manylinux*}
  version=3.${version##*-cp3}
  rm -rf site
  "$cache/linux/python-$version/bin/python" -m pip --quiet install --root-user-action ignore --no-deps --no-index --target site "$wheel"
  PYTHONPATH=site in_root "/pythons/python-$version/bin/python" -B -c '
import numpy, tonemill
tonemill.render_file("scene.exr", "python.png", "praxis", exposure="auto")
tonemill.render_file("scene.exr", "python-aces2.png", stage="ocio config=ocio://default", exposure="auto")
assert tonemill.read("a.jxr").shape == tonemill.read("python.png").shape'
  cmp debian.png python.png
  cmp aces2.png python-aces2.png
done

cmake -S "$checkout/examples/library" -B example -G Ninja -DCMAKE_PREFIX_PATH="$root/opt/any name" >/dev/null
cmake --build example >/dev/null
example/render-ramp | grep -q "did you mean 'stops'"

# Beside another libstdc++ and Debian's NumPy.
/usr/bin/python3 -m zipfile --extract "$checkout"/dist/tonemill-*-cp311-manylinux*.whl debian-site
chmod +x debian-site/tonemill/tonemill-jxr
PYTHONPATH=debian-site /usr/bin/python3 -B -m pytest --quiet -p no:cacheprovider "$checkout/python/tests"
echo "The archive and the wheels work on glibc 2.28."
