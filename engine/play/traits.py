"""The words that tell blocks apart. A program's conditions and a goal's `only` mean the same by them."""

from typing import TYPE_CHECKING, Literal, get_args

if TYPE_CHECKING:
    from ..sim.stage import Block

Trait = Literal["ball", "box", "heavy", "light", "large", "small"]
TRAITS: tuple[str, ...] = get_args(Trait)

ALIKE = 1e-6  # the share by which two sizes or weights may differ and be the same


def size_of(block: "Block") -> float:
    """Its longest edge, or its diameter, in metres."""
    return 2.0 * max(block.box.half)


def has_trait(block: "Block", word: str, block_size: float) -> bool:
    """`word` is a trait or a colour. `block_size` is that of a plain block, which is neither large nor small."""
    match word:
        case "ball" | "box":
            return block.ball == (word == "ball")
        case "heavy" | "light":
            return (block.weight > 1.0) == (word == "heavy")
        case "large":
            return size_of(block) > block_size * (1.0 + ALIKE)
        case "small":
            return size_of(block) < block_size * (1.0 - ALIKE)
    return block.colour == word
