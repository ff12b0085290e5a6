/* tables.inc: one line for each file's table of hooks, tn_NAME_hooks. */
TABLE(cf)
TABLE(common)
TABLE(function)
TABLE(mixed)
TABLE(scf)
