"""Times each feature through each interface that offers it, on a small desk and on a large one."""
