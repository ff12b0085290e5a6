# Runs a command, and prints its exit status after its output.
"$@" 2>&1
echo "status $?"
