"""Reading format 1, which left its columns unsaid and kept the commands in the track's chunks."""

from collections.abc import Iterable, Iterator

from ...play.level_file import LevelSource
from ...play.packing import deflate, first_table_size
from .track import Group, Layout

_KINDS = "GRAB", "MISS", "RELEASE", "IMPACT", "RETURN", "SCORE", "WIN"
_CHUNK_TICKS = 240


def layout(source: LevelSource) -> Layout:
    groups, blocks = [], len(source.file.block)
    for number, arm in enumerate(source.arms, 1):
        steps = (2**14,) * len(arm.joint) + (2**19,) * 3 * len(arm.segment)
        groups += [Group(f"arm{number}.q", len(steps), steps), Group(f"arm{number}.opening", 1, (256,))]
        groups.append(Group(f"arm{number}.holding", 1, (1,)))
    groups += [Group("progress", len(source.file.goal), (1,)), Group("positions", 3 * blocks, (50_000,))]
    return Layout(source, [*groups, Group("orientations", 4 * blocks, (2**13,))], _KINDS)


def spans(source: LevelSource, ticks: int) -> list[range]:
    stride = 2 if len(source.file.block) <= 100 else 4
    return [range(start, min(start + _CHUNK_TICKS, ticks), stride) for start in range(0, max(ticks, 1), _CHUNK_TICKS)]


def pages_and_chunks(contents: Iterable[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Each unpacked section as a page of commands and a chunk. Raises ValueError."""
    for content in contents:
        size = first_table_size(content)
        yield deflate(content[:size]), deflate(content[size:])
