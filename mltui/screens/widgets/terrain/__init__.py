"""A formula drawn as ground, from the side or from above, and a walk across it."""
