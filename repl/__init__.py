"""All that talks to a terminal: the command line and the shell."""
