tar xzf "$SHARED/data/signal/maptask/dialogues.tar.gz" val
mv val dialogues
cut -d'|' -f1,2 dialogues/q1ec6.txt >chat.txt
