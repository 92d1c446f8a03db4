"""Read, describe and save a learner's own table."""
