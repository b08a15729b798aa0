"""What `vfxrender.render` returns shows its clips in a notebook."""

import base64
import re

import vfxrender


def test_the_clips_are_embedded_and_their_names_stay_text(tmp_path):
    paths = [tmp_path / name for name in ("a&b.mp4", "b.gif", "c.mov")]
    scene = {"size": "32x32", "duration": 0.2, "fps": 10, "objects": {"a": {"mesh": "box"}}}
    html = vfxrender.render(scene, paths)._repr_html_()
    found = re.findall(r'<(\w+) src="data:([\w/]+);base64,([^"]+)"', html)
    assert [(tag, media) for tag, media, _ in found] == [("video", "video/mp4"), ("img", "image/gif")]
    assert [base64.b64decode(data) for _, _, data in found] == [path.read_bytes() for path in paths[:2]]
    assert "a&amp;b.mp4" in html
    assert "c.mov: browsers do not play this format" in html
