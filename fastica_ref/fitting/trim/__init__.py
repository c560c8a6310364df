"""From all the samples to those that the model can have produced."""
