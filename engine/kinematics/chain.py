"""The chain of twists: where each link of an arm is, and how each coordinate moves it.

Every link has a frame at its root, and moves by the exponential of a twist in that frame. A hinge's twist is its angle
about z, and a slide's is its travel along z. A segment's is ω = (-Dy, Dx, 0) / radius with v = (0, 0, length + Dl),
which sweeps a circular arc.

Links count from 1. Link 0 is the base, and link `len(chain) + 1` is the tip.
"""

from typing import Any

import numpy as np

from ..jit import helper, inlined, kernel_with
from ..maths.pose import AT_REST, Pose, apply, compose, inverse, load_pose, store_pose
from ..maths.rotation import rotate
from ..maths.trig import sincos
from ..maths.twist import arc_factors, store_twist
from ..maths.vector import ZERO, Array, Vector, add_scaled, cross, scale

# These kernels are so short that calls between helpers would double their time.
flat_kernel = kernel_with(forceinline=True)

LINK = np.dtype(
    [
        ("rest", float, (4, 4)),  # its frame in the zero pose, in the base frame
        ("onward", float, (4, 4)),  # the next link's frame, or the tip's, in the frame of this link's moving end
        ("cycle", np.int64),  # by how many places `onward` cycles the axes, if it does no more than that; or -1
        ("first", np.int64),  # the index of its first coordinate
        ("zero", float),  # a joint's reading in the zero pose
        ("slides", np.int64),  # 1 for a slide
        ("length", float),  # a segment's rest length; 0 marks a joint
        ("radius", float),  # a segment's section radius
    ]
)

Record = Any  # one LINK
Walk = tuple[
    int, float, Pose, Pose
]  # the link that it has come to and how far along, and the frames at its root and there
UNWALKED = 0, 1.0, AT_REST, AT_REST


@helper
def _turned(frame: Pose, angle: float) -> Pose:
    (x, y, z), origin = frame
    sine, cosine = sincos(angle)
    return (add_scaled(scale(x, cosine), y, sine), add_scaled(scale(y, cosine), x, -sine), z), origin


@helper
def _onward(frame: Pose, onward: Pose, cycle: int) -> Pose:
    """`compose`, without the matrix product where one hinge is square to the next, as most are."""
    if cycle < 0:
        return compose(frame, onward)
    x, y, z = frame[0]
    return (x, y, z) if cycle == 0 else (y, z, x) if cycle == 1 else (z, x, y), apply(frame, onward[1])


@helper
def _arc(x: float, y: float, length: float, factors: tuple[float, float, float, float]) -> Pose:
    """The far end of an arc that leaves along z and bends by |(x, y)| radians towards (x, y)."""
    first, second, _, _ = factors
    axes = (
        (1.0 - second * x * x, -second * x * y, -first * x),
        (-second * x * y, 1.0 - second * y * y, -first * y),
        (first * x, first * y, 1.0 - second * (x * x + y * y)),
    )
    return axes, (length * second * x, length * second * y, length * first)


@helper
def _arc_rates(
    x: float, y: float, length: float, factors: tuple[float, float, float, float]
) -> tuple[tuple[Vector, Vector, Vector], tuple[Vector, Vector, Vector]]:
    """The linear and the angular velocity of `_arc`'s far end for a unit rate of x, of y and of length."""
    first, second, third, fourth = factors
    # The derivatives of the first two factors by θ, over θ.
    sag, spread = length * (third - second), length * (2.0 * fourth - third)
    linear = (
        (length * second + spread * x * x, spread * x * y, sag * x),
        (spread * x * y, length * second + spread * y * y, sag * y),
        (second * x, second * y, first),
    )
    angular = (
        (-third * x * y, first + third * x * x, -second * y),
        (-first - third * y * y, third * x * y, second * x),
        ZERO,
    )
    return linear, angular


@inlined
def _moved(part: Record, q: Array, along: float, frame: Pose, twists: Array | None) -> Pose:
    """From the frame at a link's root to that of its moving end, or of the section `along` it. Fills its twists."""
    first = part["first"]
    if part["slides"]:
        if twists is not None:
            store_twist(twists[first], (frame[0][2], ZERO))
        return frame[0], add_scaled(frame[1], frame[0][2], q[first] - part["zero"])
    if part["length"] == 0.0:
        if twists is not None:
            store_twist(twists[first], (cross(frame[1], frame[0][2]), frame[0][2]))
        return _turned(frame, q[first] - part["zero"])
    bending = along / part["radius"]
    x, y, length = q[first] * bending, q[first + 1] * bending, (part["length"] + q[first + 2]) * along
    factors = arc_factors(x * x + y * y)
    root, frame = frame[0], compose(frame, _arc(x, y, length, factors))
    if twists is not None:
        linear, angular = _arc_rates(x, y, length, factors)
        for k in range(3):
            spin = scale(rotate(root, angular[k]), bending)
            slide = add_scaled(cross(frame[1], spin), rotate(root, linear[k]), bending if k < 2 else along)
            store_twist(twists[first + k], (slide, spin))
    return frame


@helper
def link_frame(chain: Array, q: Array, link: int, along: float, twists: Array | None) -> Pose:
    """The frame of a link's moving end, or of the section `along` a segment. Fills the twists up to that link."""
    frame = load_pose(chain[0]["rest"]) if link > 0 else AT_REST
    for index in range(min(link, len(chain))):
        part, last = chain[index], index + 1 == link
        frame = _moved(part, q, along if last else 1.0, frame, twists)
        if not last:
            frame = _onward(frame, load_pose(part["onward"]), part["cycle"])
    return frame


@inlined
def _from_rest(chain: Array, link: int, along: float, frame: Pose) -> Pose:
    """The motion that has brought a link's section to `frame`."""
    if link == 0:
        return AT_REST
    rest = load_pose(chain[link - 1]["rest"])
    return compose(frame, inverse((rest[0], apply(rest, (0.0, 0.0, along * chain[link - 1]["length"])))))


@helper
def link_motion(chain: Array, q: Array, link: int, along: float) -> Pose:
    """The motion, in the base frame, that carries what is fixed to a link from the zero pose to `q`.

    On a segment, that is the section at the fraction `along` of it. A joint ignores `along`.
    """
    return _from_rest(chain, link, along, link_frame(chain, q, link, along, None))


@inlined
def walk_to(chain: Array, q: Array, link: int, along: float, walk: Walk) -> tuple[Pose, Walk]:
    """`link_motion`, going on from the walk that the last call gave, or from UNWALKED. Links in order cost one each."""
    done, done_along, root, frame = walk
    if link < done:
        done, done_along, root, frame = UNWALKED
    while done < link or (link > 0 and done_along != along):
        if done == 0:
            done, root = 1, load_pose(chain[0]["rest"])
        elif done_along == 1.0 and done < link:
            part = chain[done - 1]
            done, root = done + 1, _onward(frame, load_pose(part["onward"]), part["cycle"])
        done_along = along if done == link else 1.0
        frame = _moved(chain[done - 1], q, done_along, root, None)
    return _from_rest(chain, link, along, frame), (done, done_along, root, frame)


@helper
def link_twists(chain: Array, q: Array, link: int, along: float, twists: Array) -> Pose:
    """`link_motion`, which also fills `twists` (n, 6) with each coordinate's (linear, angular) twist of that link."""
    for row in range(len(twists)):
        store_twist(twists[row], (ZERO, ZERO))
    return _from_rest(chain, link, along, link_frame(chain, q, link, along, twists))


@flat_kernel
def link_motions(chain: Array, q: Array, links: Array, alongs: Array, out: Array) -> None:
    """Fills `out` (k, 4, 4) with the `link_motion` of each of `links` (k,) and `alongs` (k,)."""
    for k in range(len(links)):
        store_pose(out[k], link_motion(chain, q, links[k], alongs[k]))
