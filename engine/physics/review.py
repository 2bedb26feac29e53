"""What an island's contacts show after a run of substeps: impacts, pushes, sticking and trapped blocks."""

from ..jit import helper
from ..maths.vector import Array, dot, length
from .bodies import FLOOR, LOOSE, Record
from .contact import adjust_effort
from .islands import pairs_of
from .matrices import load_row
from .motion import surface_speed

_OPPOSED = -0.5  # the cosine between two normals that pinch what is between them


@helper
def review_contacts(bodies: Array, proxies: Array, pairs: Array, slots: Array, island: Record, tuning: Record) -> bool:
    """Note which bodies stick, were pushed or were struck, and let moving bodies ease off. True if any was struck."""
    struck, island["surface_speed"], island["bounce"] = False, 0.0, 0.0
    for n in pairs_of(island):
        pair = pairs[slots[n]]
        a, b = proxies[pair["a"]], proxies[pair["b"]]
        friction = length((0.0, pair["friction_impulse"][1], pair["friction_impulse"][2]))
        if friction < 0.99 * pair["friction"] * pair["normal_impulse"][0]:
            a["sticking"] = b["sticking"] = True
        if pair["touched"] and b["travelling"]:
            island["surface_speed"] = max(island["surface_speed"], surface_speed(b))
        if pair["limited"]:
            bodies[pair["a"]]["pushed"] |= pair["driven"] and pair["touched"]
            adjust_effort(pair, a, island, tuning)
        if pair["impact"] > 0.0:
            struck, island["bounce"] = True, max(island["bounce"], pair["bounce"])
            for index in (pair["a"], pair["a"] if pair["b"] == FLOOR else pair["b"]):
                bodies[index]["impact"] = max(bodies[index]["impact"], pair["impact"])
    return struck


@helper
def is_pinched(proxies: Array, pairs: Array, slots: Array, island: Record) -> bool:
    """Whether a moving body presses the island against another. If it bounced, it would rattle ever faster."""
    for n in pairs_of(island):
        press = pairs[slots[n]]
        if press["limited"] and press["touched"]:
            for m in pairs_of(island):
                pair = pairs[slots[m]]
                opposed = dot(load_row(press["frame"], 0), load_row(pair["frame"], 0)) < _OPPOSED
                if opposed and pair["touched"] and proxies[pair["b"]]["kind"] != LOOSE:
                    return True
    return False
