import hashlib
from pathlib import Path, PurePosixPath

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mpeg7gen.ingest.checksums import assign_checksums, expected_checksums
from mpeg7gen.ingest.folder_source import FolderSource
from mpeg7gen.model.errors import FileError
from tests.cli.helpers import descriptions

RIGHT, OTHER = "0123456789abcdef" * 2, "f" * 32


def expected(folder, content, sidecar="a b.mxf.md5"):
    (folder / "a b.mxf").touch()
    (folder / sidecar).write_bytes(content if isinstance(content, bytes) else content.encode())
    source = FolderSource(folder)
    return [checksum.digest for checksum in expected_checksums(source, source.pick("a b.mxf"))]


@pytest.mark.parametrize(
    "content",
    [
        RIGHT,
        f"\n{RIGHT.upper()}\r\n",
        f"{RIGHT}  a b.mxf\n",
        f"{RIGHT}  its name before the delivery.mxf\n",
        f"; made by a tool, {OTHER}\n{OTHER} *not a b.mxf\n{RIGHT} *D:\\tapes\\A B.MXF\n",
        f"{OTHER}  ./a b.mxf.txt\n{RIGHT}  ./a b.mxf\n",
        f"MD5 (b.mxf) = {OTHER}\nMD5 (a b.mxf) = {RIGHT}\n",
        f"MD5(a b.mxf)= {RIGHT}\n",
        f"file,md5\nb.mxf,{OTHER}\na b.mxf,{RIGHT}\n",
        f"MD5 hash of a b.mxf:\r\n{RIGHT}\r\nCertUtil: -hashfile command completed successfully.\r\n",
        f"{RIGHT}  a b.mxf".encode("utf-8-sig"),
        f"{RIGHT}  a b.mxf".encode("utf-16"),
    ],
)
def test_a_checksum_is_read_as_tools_write_it(tmp_path, content):
    assert expected(tmp_path, content) == [RIGHT]


@pytest.mark.parametrize(
    "content", ["", RIGHT[1:], RIGHT * 2, f"{RIGHT}  a b.mxf\n{OTHER}  a b.mxf", f"{RIGHT}\n{OTHER}"]
)
def test_a_sidecar_that_gives_no_clear_checksum_is_named(tmp_path, content):
    with pytest.raises(FileError, match=r"a b\.mxf\.md5 holds (no|more than one) MD5 checksum"):
        expected(tmp_path, content)


def test_a_checksum_of_another_file_is_not_held_against_a_master(tmp_path):
    assert expected(tmp_path, f"{OTHER}  a b.pdf", "a b.md5") == []
    assert expected(tmp_path, f"{OTHER}  a b.pdf\n{RIGHT}  a b.doc", "a b.md5") == []
    assert assign_checksums(["a.md5", "A.MP4.SHA256"], ["a.mxf", "a.mp4"]) == {"a.mp4": ["A.MP4.SHA256"]}


def test_a_mismatch_refuses_a_master_until_it_is_mended(cli, once, put):
    content = put("in/good.mp4").read_bytes()
    put("in/wrong.mp4")
    Path("in/good.md5").write_text(hashlib.md5(content).hexdigest())
    Path("in/good.mp4.sha256").write_text(f"{hashlib.sha256(content).hexdigest()}  good.mp4\n")
    Path("in/wrong.mp4.sha256").write_text("0" * 64)
    for ran in (once(), cli("describe", "in/wrong.mp4", "-o", "out")):
        assert (ran.status, descriptions()) == (1, ["good.mp4.mpeg7.xml"])
        assert f"its SHA256 is {hashlib.sha256(content).hexdigest()}, but wrong.mp4.sha256 says 000" in ran.err
    Path("in/good.mp4.sha256").rename("in/wrong.mp4.sha256")
    assert once().written == ["out/wrong.mp4.mpeg7.xml"]


NAMES = st.builds(
    "".join,
    st.tuples(
        st.sampled_from(["", "d/", ".hidden/", "out/", "a.mp4.assets/", "d/e/"]),
        st.sampled_from(["a", "A", "a.en", "b", "._a", "...b"]),
        st.sampled_from([".mp4", ".mxf", "", ".vtt", ".md5", ".mp4.md5", ".mp4.part", ".mp4.mpeg7.xml"]),
    ),
)


@settings(max_examples=40, suppress_health_check=[HealthCheck.too_slow])
@given(st.sets(NAMES, max_size=12))
def test_looking_up_a_name_agrees_with_a_scan(tmp_path_factory, names):
    root = tmp_path_factory.mktemp("source")
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    source = FolderSource(root, root / "out")
    scanned = set(source.scan().arrivals)
    for name in map(PurePosixPath, names):
        concerned = {
            arrival
            for arrival in scanned
            if arrival.name.parent == name.parent
            and name.name
            in (
                arrival.name.name,
                *(file.name for file in arrival.checksums),
                *(file.sidecar.path.name for file in arrival.captions),
            )
        }
        assert concerned <= set(source.look_up([name]).arrivals) <= scanned
