import copy
import pickle
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tonemill


@pytest.fixture
def light():
    return np.exp2(np.random.default_rng(1).uniform(-6, 4, (24, 40, 3))).astype(np.float16).astype(np.float32)


def srgb(linear):
    """IEC 61966-2-1."""
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def test_floats_get_the_value_and_integers_the_codes(light):
    expected = light / (1 + light)
    assert tonemill.render(light, "reinhard", dtype=np.float32) == pytest.approx(expected, rel=1e-5)
    assert tonemill.render(light, "reinhard", dtype="f4", encode_floats=True) == pytest.approx(
        srgb(expected), abs=1e-5
    )
    codes = tonemill.render(light, look="reinhard")
    assert codes.dtype == np.uint8
    assert np.abs(codes - 255 * srgb(expected)).max() < 1.6


def test_every_layout_gives_the_same_picture(light):
    expected = tonemill.render(light)
    planar = np.ascontiguousarray(light.transpose(2, 0, 1)).transpose(1, 2, 0)
    backward = light[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1]
    unaligned = np.frombuffer(b"\0" + light.tobytes(), np.float32, offset=1).reshape(light.shape)
    for image in (
        planar,
        backward,
        unaligned,
        np.asfortranarray(light),
        light.astype("f2"),
        light.astype("f8"),
    ):
        assert np.array_equal(tonemill.render(image), expected)
    canvas = np.zeros((30, 50, 4), np.uint8)
    tonemill.render(light, out=canvas[3:27, 5:45])
    assert np.array_equal(canvas[3:27, 5:45, :3], expected)
    assert canvas[..., 3].sum() == 255 * 24 * 40


def test_the_input_is_not_copied_and_other_threads_run():
    image = np.broadcast_to(np.float32(0.5), (2000, 2000, 3))
    out = np.empty(image.shape, np.uint8)
    prepared = tonemill.PreparedLook()
    started, seen = threading.Event(), []
    is_rendering = False
    watcher = threading.Thread(target=lambda: (started.wait(), seen.append(is_rendering)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now the watcher runs only where the lock is given up.
    try:
        watcher.start()
        tracemalloc.start()
        is_rendering = True
        started.set()
        while not seen and tracemalloc.get_traced_memory()[1] < out.nbytes and is_rendering < 200:
            prepared.render(image, out=out)
            is_rendering += 1
        assert tracemalloc.get_traced_memory()[1] < 100_000
        assert seen
    finally:
        tracemalloc.stop()
        sys.setswitchinterval(interval)
        watcher.join()


@pytest.mark.filterwarnings("ignore::tonemill.PictureWarning")
def test_a_prepared_look_serves_several_threads(light):
    prepared = tonemill.PreparedLook(tonemill.Look().add("bloom").add("gt7"))
    images = [light[: 10 + i % 12] * i for i in range(36)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(prepared.render, images))
    assert all(np.array_equal(result, prepared.render(images[i])) for i, result in enumerate(results))


def test_a_look_is_built_from_the_catalogue(light, tmp_path):
    stops = tonemill.stages()["exposure"].parameters[0]
    assert (stops.name, stops.default, stops.unit, stops.legal) == ("stops", 0, "stops", (-32, 32))
    assert "gt7" in tonemill.looks()
    look = tonemill.Look().add("exposure", stops=np.int64(1)).add("cdl", slope=(1, 2, 3))
    with pytest.raises(tonemill.Error, match="did you mean 'intensity'"):
        look.add("bloom", intensty=1)
    assert look.ids == ["exposure", "cdl"]
    look.save(tmp_path / "é.toml")
    assert tonemill.Look(tmp_path / "é.toml")["cdl.slope"] == [1, 2, 3]
    assert tonemill.render(light, tonemill.Look.parse(str(look)), dtype="f4") == pytest.approx(
        light * [2, 4, 6], rel=1e-5
    )


def test_frames_adapt_and_take_live_changes():
    prepared = tonemill.PreparedLook(tonemill.Look().add("auto_exposure").add("exposure"))
    state = tonemill.FrameState()

    def shown(grey):
        return prepared.render(np.full((4, 4, 3), grey, "f4"), dtype="f4", state=state, dt=1)[0, 0, 0]

    assert shown(1) == pytest.approx(0.18, rel=1e-4)
    assert shown(1024) == pytest.approx(0.36, rel=1e-4)  # A tenth of ten stops is left.
    state.cut()
    state.set("exposure.stops", 2)
    assert shown(5) == pytest.approx(0.72, rel=1e-4)


def test_files_are_written_read_and_baked(light, tmp_path):
    tonemill.write(tmp_path / "a.exr", light)
    assert np.array_equal(tonemill.read(tmp_path / "a.exr"), light)
    codes = tonemill.render(light)
    tonemill.write(tmp_path / "a.png", codes)
    assert np.array_equal(np.rint(255 * srgb(tonemill.read(tmp_path / "a.png"))), codes)
    assert any("ΔE ITP" in line for line in tonemill.bake("hable", tmp_path / "a.cube", size=9))
    assert "LUT_3D_SIZE 9" in (tmp_path / "a.cube").read_text()
    look = tonemill.Look().add("lut", file=tmp_path / "a.cube")
    tonemill.write_shader(look, "glsl", tmp_path / "a.glsl")
    assert "vec3 tonemill(" in tonemill.shader("gt7", "glsl")
    with pytest.raises(tonemill.Error, match="write_shader"):
        tonemill.shader(look, "glsl")


@pytest.mark.parametrize(
    ("image", "options", "cause"),
    [
        (np.zeros(4), {}, "height x width"),
        (np.zeros((0, 4, 3)), {}, "empty"),
        (np.zeros((4, 4, 3), int), {}, "uint8"),
        (np.zeros((4, 4, 3)), {"out": np.zeros((4, 5, 3))}, "must be 4 x 4"),
        (np.zeros((4, 4, 3)), {"look": "gt8"}, "gt7"),
    ],
)
def test_a_wrong_call_names_its_cause(image, options, cause):
    with pytest.raises(tonemill.Error, match=cause):
        tonemill.render(image, **options)


def test_a_copy_of_a_look_is_its_own():
    look = tonemill.Look("gt7")
    for other in (copy.copy(look), copy.deepcopy(look)):
        other["exposure.stops"] = 2
        other.add("bloom").add("cdl", before="gt7", id="warm").insert(0, "saturation").move(
            "bloom", -1
        ).remove("warm")
        assert other.ids == ["saturation", "exposure", "gt7", "bloom"]
    assert (look.ids, look["exposure.stops"]) == (["exposure", "gt7"], 0)


def test_a_finished_picture_comes_back_unchanged(tmp_path):
    codes = np.random.default_rng(2).integers(0, 256, (16, 16, 4), np.uint8)
    assert np.array_equal(tonemill.render(codes, "as-is"), codes)
    assert np.array_equal(tonemill.render(codes), codes)
    tonemill.write(tmp_path / "a.png", codes[..., :3])
    assert np.array_equal(tonemill.render(tonemill.read(tmp_path / "a.png"), no_dither=True), codes[..., :3])
    tonemill.write(tmp_path / "empty.png", np.zeros((4, 4, 4), np.uint8))
    assert tonemill.read(tmp_path / "empty.png").shape == (4, 4, 4)


def test_a_result_knows_its_signal(light, tmp_path):
    hdr = tonemill.render(light, peak_nits=1000)
    assert hdr.dtype == np.uint16
    assert "pq" in str(hdr[2:9].copy().space)
    assert type(hdr // 2) is np.ndarray
    assert np.isscalar(hdr.max())
    tonemill.write(tmp_path / "a.png", hdr[2:9])
    assert "pq" in tonemill.render_file(tmp_path / "a.png", tmp_path / "b.png").files[0].notes[0].text
    for twin in (copy.deepcopy(hdr), pickle.loads(pickle.dumps(hdr))):
        assert str(twin.space) == str(hdr.space)


def test_warnings_and_errors_speak_of_keywords(light, tmp_path):
    with pytest.warns(tonemill.PictureWarning, match="try exposure='auto'") as caught:
        tonemill.render(1000 * light)
    assert caught[0].filename == __file__
    (tmp_path / "mine.toml").write_text("# mine")
    with pytest.raises(tonemill.Error, match="overwrite=True"):
        tonemill.Look("gt7").save(tmp_path / "mine.toml")
    with pytest.raises(TypeError, match="did you mean 'peak_nits'"):
        tonemill.render(light, peak_nit=1000)
