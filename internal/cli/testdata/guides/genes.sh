cp "$SHARED/data/bio/mgenitalium.fna.gz" genome.fna.gz
cp "$SHARED/data/bio/ref/mgenitalium.prodigal.gff.gz" annotation.gff.gz
cp genome.fna.gz host.fna.gz
gzip -dc genome.fna.gz | sed -n 1,200p >plasmid.fna
