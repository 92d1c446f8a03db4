"""Judge answers. Exercises, labs and homework share calls.py, faults.py and checkable.py."""
