"""The order of the first release's levels. Its players keep those that they had opened, wherever they now stand."""

RULES = 1
SETS = {
    "learm": ("first-lift", "air-mail", "keep-the-blues", "long-way-round", "plot-twist", "bank-holiday"),
    "desk": ("shelf-life", "elbow-room", "over-the-shoulder", "headroom", "pigeon-post", "funny-bone"),
    "six-axis": ("flat-pack", "roundabout", "cubby-hole", "window-shopping", "this-way-up", "excalibur"),
    "long-reach": ("mind-the-gap", "dead-weight", "full-stretch", "eye-of-the-storm", "high-rise", "driving-range"),
    "helyx": ("first-curl", "maypole", "crack-the-whip", "ship-in-a-bottle", "wishing-well", "pass-the-parcel"),
    "finals": ("baggage-claim", "gravy-train", "coconut-shy", "special-delivery", "night-shift", "curtain-call"),
}
