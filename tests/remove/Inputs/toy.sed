# Each op of toy.ops runs as linalg.add. The types of its inputs are all but the last.
s/"toy\.\w+"\((%\w+, %\w+), (%\w+)\) : \((.*), (!m)\) -> \(\)/linalg.add ins(\1 : \3) outs(\2 : \4)/
