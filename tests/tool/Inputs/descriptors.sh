# usage: descriptors.sh COMMAND...   Gives the command each kind of name for an open file as its -o.
set -eux
"$@" > alone
{ echo before; cat alone; echo after; } > wanted
ln -sf /dev/fd/3 link
ln -sf link link-to-link

for name in /dev/fd/3 /proc/self/fd/3 /proc/thread-self/fd/3 link link-to-link; do
    echo before > log
    { "$@" -o $name; echo after >&3; } 3>> log
    cmp wanted log
    { echo before >&3; "$@" -o $name; echo after >&3; } 3> log
    cmp wanted log
done

{ echo before; "$@" -o /dev/stdout; echo after; } > log
cmp wanted log
{ echo before; "$@" -o /dev/stderr 2>&1 > /dev/null; echo after; } > log
cmp wanted log

# The shell has this descriptor, and the command does not.
echo before > log
{ ("$@" -o /proc/$$/fd/3 3>&-); echo after >&3; } 3>> log
cmp wanted log

# One that is closed, or open only for reading, is an error.
if "$@" -o /dev/fd/9 9>&- || "$@" -o /dev/fd/3 3< log; then exit 1; fi
cmp wanted log

rm -f pipe && mkfifo pipe
cat pipe > log &
"$@" -o pipe
wait $!
cmp alone log
test -p pipe
