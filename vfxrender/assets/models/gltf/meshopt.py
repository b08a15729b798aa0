"""Decodes buffer views that meshoptimizer compressed, as `gltfpack -c` and `gltf-transform optimize` write them."""

from __future__ import annotations

from vfxrender.assets.models.gltf.entries import Entry

EXTENSIONS = ("KHR_meshopt_compression", "EXT_meshopt_compression")
_MODES = {name: name for name in ("ATTRIBUTES", "TRIANGLES", "INDICES")}
_FILTERS = {name: name for name in ("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR")}
_BEST_RATIO = 4096  # no stream of these codecs grows more when it is decoded


def compression(view: Entry) -> Entry | None:
    """Gives the entry that says where a view's compressed bytes are, if it has any."""
    return next((entry for name in EXTENSIONS if (entry := view.extension(name))), None)


def decoded_size(entry: Entry) -> int:
    return entry.whole("count") * entry.whole("byteStride")


def decode(entry: Entry, data: memoryview) -> memoryview:
    import meshopt

    count, stride = entry.whole("count"), entry.whole("byteStride")
    mode, filtering = entry.choice("mode", _MODES), entry.choice("filter", _FILTERS, "NONE")
    if not 0 < decoded_size(entry) <= _BEST_RATIO * len(data):
        raise entry.invalid("count", f"cannot be {count:,} for {len(data):,} bytes of meshopt data")
    try:
        return meshopt.decode_gltf_buffer(data, count, stride, mode, filtering).reshape(-1).view("u1").data
    except (ValueError, RuntimeError) as error:
        raise entry.invalid("", f"holds damaged meshopt data ({error})") from None
