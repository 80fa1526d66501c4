mkdir recordings && cd recordings
tar xzf "$SHARED/data/signal/fsdd/theo.tar.gz"
names=(zero one two three four five six seven eight nine)
list() {
	echo file,text
	for digit in {0..9}; do
		for take in "$@"; do echo "${digit}_theo_$take.wav,${names[digit]}"; done
	done
}
list {5..12} >train.csv
list 0 1 >test.csv
cd ..
cp recordings/7_theo_0.wav clip.wav
sox recordings/{4,1,9,2}_theo_0.wav pin.wav
printf '%s\n' 'four one nine two' 'nine one one' >pins.txt
printf '%s\n' 'zero Z IH R OW' 'one W AH N' 'two T UW' 'three TH R IY' 'four F AO R' 'five F AY V' \
	'six S IH K S' 'seven S EH V AH N' 'eight EY T' 'nine N AY N' >digits.dict
