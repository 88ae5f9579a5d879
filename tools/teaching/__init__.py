"""What an instructor makes from the lessons. A learner needs none of it."""
