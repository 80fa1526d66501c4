tar xzf "$SHARED/data/signal/wakeword/clips.tar.gz"
clips=(computer/*.wav)
mkdir more-clips
mv "${clips[@]:15}" more-clips
mv jarvis chatter
sox "$(find chatter -name '*.wav' | sort | head -1)" "${clips[0]}" meeting.flac
