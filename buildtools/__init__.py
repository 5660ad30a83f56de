"""What `setup.py` needs to compile the package. Not installed."""
