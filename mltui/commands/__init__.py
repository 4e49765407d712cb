"""The commands of the command line. Each imports what is slow only when it is run."""
