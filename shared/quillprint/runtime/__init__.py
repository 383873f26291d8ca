"""What a running process tracks: its services, its calls and their rights, cores, memory and logs."""
