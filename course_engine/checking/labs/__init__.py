"""Labs: the learner writes a library in one file, and each task in it is judged."""
