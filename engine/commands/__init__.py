"""What each command of the command line does. A command takes the parsed arguments and gives an exit status."""
