import pickle
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import tonemill
from tonemill._options import KINDS

PROGRAM = Path(tonemill.__file__).parents[2] / "tonemill"
needs_program = pytest.mark.skipif(not PROGRAM.is_file(), reason="this is not a build folder")


@pytest.fixture
def frames(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    light = np.exp2(np.random.default_rng(1).uniform(-6, 1, (24, 40, 3))).astype("f4")
    for number in (1, 2, 3):
        tonemill.write(f"in/shot.{number:04}.exr", light * number)
    return sorted(Path("in").iterdir())


@needs_program
def test_every_option_of_render_is_a_keyword():
    usage = subprocess.run([PROGRAM, "render", "--help"], capture_output=True, text=True, check=True).stdout
    flags = {name.replace("-", "_") for name in re.findall(r"^  (?:-\w,)?--([\w-]+)", usage, re.MULTILINE)}
    assert flags - {"help", "output", "json", "simd"} == set(KINDS) - {"weight"}


@needs_program
def test_keywords_give_the_commands_bytes(frames):
    tonemill.render_file(
        frames,
        "python",
        "hable",
        stage="bloom",
        set={"bloom.size": 0.1, "exposure.enabled": False},
        size=(20, 12),
        exposure=-0.5,
        frames=range(2, 4),
        depth=16,
        no_dither=True,
        layer=None,
    )
    options = "--look hable --stage bloom --set bloom.size=0.1 --set exposure.enabled=false --size 20x12 --exposure -0.5"
    subprocess.run(
        [PROGRAM, "render", "in", "-o", "command", *f"{options} --frames 2-3 --depth 16 --no-dither".split()],
        check=True,
    )
    assert [path.name for path in sorted(Path("python").glob("*.png"))] == ["shot.0002.png", "shot.0003.png"]
    assert Path("python/shot.0003.png").read_bytes() == Path("command/shot.0003.png").read_bytes()


def test_a_number_is_keyed_by_frame():
    look = tonemill.Look().add("exposure", stops={1: 0, 3: 2})
    prepared = tonemill.PreparedLook(tonemill.Look.parse(str(look)))
    state = tonemill.FrameState()
    grey = np.full((1, 1, 3), 0.125, np.float32)
    frames = [prepared.render(grey, dtype=np.float32, state=state, dt=0.04) for _ in range(3)]
    assert [frame[0, 0, 0] for frame in frames] == [0.125, 0.25, 0.5]


def test_a_games_look_is_written_back(tmp_path):
    base = tmp_path / "map.gparam.xml"
    base.write_text(
        '<gparam><unk0D>True</unk0D><groups><group name1="Tone Map[Yebis]">'
        '<param name1="GS Presents - ToneMap-Exposure" type="Float"><value id="0" timeOfDay="0">1</value>'
        '<value id="0" timeOfDay="12">2</value></param></group></groups></gparam>'
    )
    look = tonemill.Look.load(base, game="sekiro", hour=6)
    assert look["fromsoft.exposure.exposure"] == 1.5
    look["fromsoft.exposure.exposure"] = 3
    assert "ToneMap-Exposure" in look.save_over(base, tmp_path / "mod.gparam.xml", hour=12)[0]
    assert (tmp_path / "mod.gparam.xml").read_text() == base.read_text().replace(">2<", ">3<")


def test_an_incomplete_batch_raises_with_its_report(frames):
    frames[1].write_text("bad")
    heard = []
    with pytest.raises(tonemill.IncompleteError, match=r"shot\.0002\.exr") as caught:
        tonemill.render_file("in", "out", tonemill.Look("gt7"), on_file=heard.append)
    assert [file.status for file in caught.value.report.files] == ["rendered", "failed", "rendered"]
    assert pickle.loads(pickle.dumps(caught.value)).report == caught.value.report
    assert [file.frame for file in heard] == [1, 2, 3]
    assert heard[2].written == [Path("out/shot.0003.png")]


def test_an_exception_in_the_callback_ends_the_job(frames):
    def stop(file):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tonemill.render_file(frames, "out", on_file=stop)


def test_several_outputs_each_take_their_own_options(frames):
    tonemill.render_file(
        frames[0], {"small.jpg": {"size": 20, "quality": 80}, "print.tif": {"dpi": 300}}, "hable"
    )
    assert tonemill.read("small.jpg").shape == (12, 20, 3)
    tonemill.render_file(frames[0], "alone.tif", "hable", dpi=300)
    assert Path("print.tif").read_bytes() == Path("alone.tif").read_bytes()
    with pytest.raises(TypeError, match="exposure"):
        tonemill.render_file(frames[0], {"a.png": {"exposure": 1}})
