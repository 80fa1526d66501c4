#!/usr/bin/env bash
# Scores "hmm anomaly" on the Numenta Anomaly Benchmark, with the default states and with one.
# Usage: nab.sh HMM DATA_FOLDER WINDOWS.json
# The defaults were chosen on the first, third, fifth... file in byte order.
set -euo pipefail
hmm=$1 windows=$3
files=$(LC_ALL=C ls "$2"/*/*.csv)

echo states,files,rows,windows,detected,false_alarms,score
for states in 8 1; do
	for part in tuning:1~2p held-out:2~2p all:p; do
		mapfile -t chosen < <(sed -n "${part#*:}" <<<"$files")
		"$hmm" anomaly eval "${chosen[@]}" --time timestamp --windows "$windows" --states $states |
			sed -n "\$s/^all/$states,${part%:*}/p"
	done
done
