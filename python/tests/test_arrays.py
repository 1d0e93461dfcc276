import copy
import pickle
import warnings

import numpy as np
import pytest

import tonemill

LIGHT = np.random.default_rng(1).random((2, 9, 12, 3), np.float32)


class OnlyDlpack:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **keywords):
        return self.array.__dlpack__(**keywords)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


def test_every_layout_gives_the_same_picture():
    each = np.stack([tonemill.render(image, "gt7") for image in LIGHT])
    assert np.array_equal(tonemill.render(LIGHT, "gt7"), each)
    planar = np.ascontiguousarray(LIGHT.transpose(0, 3, 1, 2))
    assert np.array_equal(tonemill.render(planar, "gt7"), each.transpose(0, 3, 1, 2))
    assert np.array_equal(
        tonemill.render(planar[0, :, :, :4], "gt7", channels_first=True), each[0, :, :4].transpose(2, 0, 1)
    )
    for foreign in (OnlyDlpack(LIGHT[0]), memoryview(LIGHT[0]), LIGHT[0].astype(">f4")):
        assert np.array_equal(tonemill.render(foreign, "gt7"), each[0])
    grey = LIGHT[0, :, :, 0]
    assert np.array_equal(tonemill.render(grey, "gt7"), tonemill.render(np.dstack([grey] * 3), "gt7"))
    assert tonemill.render(LIGHT[:0], "gt7").shape == (0, 9, 12, 3)


def test_stages_and_settings_are_keywords():
    got = tonemill.render(
        LIGHT[0], stage=["exposure", "reinhard"], set={"exposure.stops": 1}, dtype=np.float32
    )
    assert np.allclose(got, 2 * LIGHT[0] / (1 + 2 * LIGHT[0]), atol=1e-6)


def test_a_prepared_look_is_kept_only_until_it_or_its_files_change(tmp_path):
    table, file = tmp_path / "a.cube", tmp_path / "a.toml"
    table.write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
    look = tonemill.Look().add("exposure").add("lut", file=table, space="linear")

    def gain(chosen):
        return float(tonemill.render(np.full((1, 1, 3), 0.25), chosen, dtype=np.float32)[0, 0, 0]) / 0.25

    assert gain(look) == pytest.approx(1)
    look.save(file)
    assert gain(file) == pytest.approx(1)
    look["exposure.stops"] = 1
    assert gain(look) == pytest.approx(2)
    table.write_text("LUT_1D_SIZE 2\n0 0 0\n0.25 0.25 0.25\n")
    assert gain(look) == pytest.approx(0.5)
    look.save(file)
    assert gain(file) == pytest.approx(0.5)


def test_a_look_is_copied_and_pickled_with_its_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.cube").write_text("LUT_1D_SIZE 2\n0 0 0\n0.5 0.5 0.5\n")
    look = tonemill.Look("gt7").add("lut", file="a.cube")
    expected, stored = tonemill.render(LIGHT, look), pickle.dumps(look)
    copy.copy(look)["exposure.stops"] = 3
    assert look["exposure.stops"] == 0
    monkeypatch.chdir(tmp_path.parent)
    assert np.array_equal(tonemill.render(LIGHT, pickle.loads(stored)), expected)


@pytest.mark.parametrize(
    ("kind", "call"),
    [
        (FileNotFoundError, lambda: tonemill.read("missing.exr")),
        (FileNotFoundError, lambda: tonemill.render(LIGHT, "missing.toml")),
        (ValueError, lambda: tonemill.render(LIGHT, "gt7", exposure="bright")),
        (ValueError, lambda: tonemill.render(np.zeros((5, 6, 7), np.float32))),
        (TypeError, lambda: tonemill.render(LIGHT.astype(int))),
        (KeyError, lambda: tonemill.Look("gt7")["bloom.size"]),
    ],
)
def test_errors_are_also_of_the_usual_kinds(kind, call):
    with pytest.raises(kind) as caught:
        call()
    assert isinstance(caught.value, tonemill.Error)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_warning_points_at_the_callers_line():
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        tonemill.render(np.full((2, 8, 8, 3), np.nan), "gt7")
    assert {each.filename for each in heard} == {__file__}


def test_info_and_notebooks(tmp_path):
    tonemill.write(tmp_path / "a.exr", LIGHT[0])
    facts = tonemill.info(tmp_path / "a.exr")
    assert (facts["width"], facts["height"], len(facts["layers"])) == (12, 9, 1)
    (tmp_path / "shown.png").write_bytes(tonemill.read(tmp_path / "a.exr")._repr_png_())
    assert tonemill.info(tmp_path / "shown.png")["width"] == 12
    assert "&lt;b&gt;" in tonemill.Look.parse("version = 1\ndescription = '<b>'")._repr_html_()
