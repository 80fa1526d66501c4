#!/usr/bin/env bash
# Scores "hmm reps" on RepCount's poses, with the default states and with one.
# Usage: repcount.sh HMM ANNOTATIONS.csv POSE_FOLDER
# The defaults were chosen on the first, third, fifth... clip in byte order.
set -euo pipefail
hmm=$1 poses=$3
clips=$(tail -n +2 "$2" | cut -d, -f3,4 | LC_ALL=C sort)

echo states,part,clips,exact,within_one,relative_error
for states in 8 1; do
	for part in tuning:1~2p held-out:2~2p all:p; do
		(echo name,count && sed -n "${part#*:}" <<<"$clips") |
			"$hmm" reps eval - "$poses" --states $states | sed -n "2s/^/$states,${part%:*},/p"
	done
done
