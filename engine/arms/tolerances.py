"""When two directions count as the same. Each is a cosine, for the dot product of two unit vectors."""

ALIGNED = 0.995  # 5.7°: near enough to grip a block, or to set one down that way up
PARALLEL = 0.9995  # 1.8°: too little to see, so there is nothing left to correct
