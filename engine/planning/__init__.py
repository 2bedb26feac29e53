"""Getting an arm to do something: its controller, routes, timing, grasps, placements and throws."""
