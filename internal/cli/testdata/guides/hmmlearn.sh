# A hundred numbers, and the lengths 40 and 60, as NumPy saves them.
hmm fit examples/nile.csv --states 1 -o flat.json
hmm residuals flat.json examples/nile.csv -o X.npy
printf '\x93NUMPY\x01\x00\x76\x00%-117s\n\x28\x3c' "{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }" > lengths.npy
