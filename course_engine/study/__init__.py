"""The learner's own folder: their progress, and updates to their copies."""
