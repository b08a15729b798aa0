import pytest

from vfxrender.docs.blocks import Block, read_block
from vfxrender.docs.fences import fences
from vfxrender.errors import InputError, Where


def block(body, **options):
    return Block(Where("page.md", 10, 1), body, Where("page.md", 11, 1), tuple(options.items()))


@pytest.mark.parametrize(
    ("text", "bodies"),
    [
        ("```vfx\na: 1\n```", [["a: 1"]]),
        ("~~~~ vfx\na: 1\n\n  b: 2\n~~~~~", [["a: 1", "", "  b: 2"]]),
        ("!!! note\n\n    ```vfx\n    a: 1\n\n    ```", [["a: 1", ""]]),
        ("> ```vfx\n> a: 1\n>\n> ```", [["a: 1", ""]]),
        ("1. ```vfx\n   a: 1\n   ```", [["a: 1"]]),
        ("\t```vfx\n\ta: 1\n\t```", [["a: 1"]]),
        ("````markdown\n```vfx\na: 1\n```\n````\n```vfx\nb: 2\n```", [["b: 2"]]),
        ("~~~\n```vfx\na: 1\n```\n~~~", []),
        ("```vfxrender\na: 1\n```", []),
        ("```vfx``` is a fence.", []),
    ],
)
def test_fences_are_found_at_any_depth_but_not_inside_another(text, bodies):
    assert [fence.lines[1:-1] for fence in fences(text.split("\n"))] == bodies


@pytest.mark.parametrize("info", ["vfx alt='A b' source", 'vfx {alt="A b" source}', '{ .vfx alt="A b" source }'])
def test_options_on_the_fence(info):
    (fence,) = fences([f"```{info}", "```"])
    assert fence.options == (("alt", "A b"), ("source", ""))


def test_the_source_leaves_the_options_out():
    request = read_block(block("alt: >\n  Two\n  lines\n# Why.\nfps: 5\nwidth: 300\nseed: 1\n", source=""), "mp4")
    assert (request.alt, request.width, request.source) == ("Two lines", "300px", True)
    assert request.text == "# Why.\nfps: 5\nseed: 1"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (block("fps: 5\nwidth: '1px; color: red'"), "page.md:12:8: width must be a length"),
        (block("fps: 5\nformat: avi"), "page.md:12:9: format must be one of mp4"),
        (block("fps: 5", widht="3"), 'page.md:10:1: a vfx block has no option "widht"; did you mean "width"?'),
        (block("alt: a\nfps: 5", alt="b"), "page.md:11:1: the option alt is given twice"),
        (block(""), "page.md:10:1: this vfx block is empty"),
        (block("scene.yaml"), "page.md:11:1: a vfx block holds a scene"),
    ],
)
def test_a_wrong_option_is_named_at_its_line(given, message):
    with pytest.raises(InputError) as caught:
        read_block(given, "mp4")
    assert str(caught.value).startswith(message)
