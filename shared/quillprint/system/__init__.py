"""What Linux, macOS and Windows do differently with files, behind one interface."""
