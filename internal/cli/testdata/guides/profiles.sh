gzip -dc "$SHARED/data/bio/seeds/Pkinase.sto.gz" >family.sto
gzip -dc "$SHARED/data/bio/ecoli.faa.gz" | sed -n 1,1000p >proteins.faa
cp "$SHARED/data/bio/pfam30.hmm.gz" Pfam-A.hmm.gz
