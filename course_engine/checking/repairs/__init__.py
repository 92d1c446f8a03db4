"""Confirm a cause by undoing it: find one small change that makes a learner's own code pass."""
