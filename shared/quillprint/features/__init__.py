"""What is counted in each chunk."""
