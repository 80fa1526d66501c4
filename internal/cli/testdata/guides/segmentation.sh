cat "$SHARED/data/text/gsdsimp/dev.txt" >corpus.txt
cat "$SHARED/data/text/gsdsimp/test.txt" >test.txt
tr -d ' ' <test.txt >news.txt
