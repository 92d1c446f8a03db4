"""Copy a task from a notebook's cell into the learner's library, and lose nothing on the way."""
