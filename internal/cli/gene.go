package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/bio/gene"
)

func init() {
	register("gene", geneCommand)
	describers["gene"] = describeWith(gene.Load, (*gene.Model).Describe)
}

func geneCommand() *cobra.Command {
	return group("gene", "Find the genes of bacteria and archaea", geneFindCommand(), geneTrainCommand(), geneEvalCommand())
}

// geneFiles are the files that find writes.
type geneFiles struct{ gff, proteins, nucleotides string }

func geneFindCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "find GENOME",
		Short: "Predict protein-coding genes, as GFF3",
		Long: `Print a CDS row of GFF3 for each gene of GENOME, a FASTA file of DNA, gzipped or not.

The model is learned from GENOME itself, so its contigs should be of one species. For a few short
contigs, give --model from "hmm gene train" on a relative. No gene crosses a run of 10 or more N.`,
		Example: `  hmm gene find genome.fna.gz -o genes.gff --proteins proteins.faa
  hmm gene find plasmid.fna --model host.genes`,
		Args: arguments("GENOME"),
	}
	var files geneFiles
	flags, code := cmd.Flags(), addGeneticCode(cmd)
	flags.StringVarP(&files.gff, "output", "o", "", "write the GFF3 to `FILE`")
	flags.StringVarP(&files.proteins, "proteins", "a", "", "write the proteins to `FILE`, as FASTA")
	flags.StringVarP(&files.nucleotides, "nucleotides", "d", "", "write the genes' DNA to `FILE`, as FASTA")
	saved := flags.String("model", "", "use the model in `FILE` instead of learning one")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if err := checkOutputs(files.paths(), args[0], *saved); err != nil {
			return err
		}
		contigs, err := readGenome(args[0])
		if err != nil {
			return err
		}
		var m *gene.Model
		if *saved == "" {
			m, err = trainGenes(contigs, *code, workers(cmd))
		} else {
			m, err = loadGeneModel(*saved, *code)
		}
		if err != nil {
			return err
		}
		return files.write(contigs, m.Find(contigs, workers(cmd)))
	})
	return cmd
}

func (f geneFiles) paths() []string { return []string{cmp.Or(f.gff, "-"), f.proteins, f.nucleotides} }

func (f geneFiles) write(contigs []gene.Contig, genes []gene.Gene) error {
	return writeFiles(f.paths(), func(to []io.Writer) error {
		err := gene.WriteGFF(to[0], contigs, genes)
		for i, sequence := range []func(gene.Gene) []byte{gene.Gene.Protein, gene.Gene.Bases} {
			if w := to[1+i]; w != nil && err == nil {
				err = gene.WriteFASTA(w, genes, sequence)
			}
		}
		return err
	})
}

func geneTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "train GENOME -o MODEL",
		Short:   "Save a genome's model, to use on short contigs",
		Long:    `Learn a model from the bare DNA of one species, and save it for "hmm gene find --model".`,
		Example: "  hmm gene train host.fna.gz -o host.genes",
		Args:    arguments("GENOME"),
	}
	code, path := addGeneticCode(cmd), addModelOutput(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if err := checkNotInput(*path, args...); err != nil {
			return err
		}
		contigs, err := readGenome(args[0])
		if err != nil {
			return err
		}
		m, err := trainGenes(contigs, *code, workers(cmd))
		if err != nil {
			return err
		}
		return saveWith(*path, m.Save, m.Describe())
	})
	return cmd
}

func addGeneticCode(cmd *cobra.Command) *gene.Code {
	code := new(gene.Code)
	addChoice(cmd, "code", "the genetic code: `11|4`; in 4, TGA is no stop (default: the one that fits)",
		map[string]gene.Code{"11": gene.Bacterial, "4": gene.Mycoplasma}, code)
	return code
}

func readGenome(path string) (contigs []gene.Contig, err error) {
	err = withFile(path, func(file *os.File, name string) error {
		contigs, err = gene.ReadContigs(file, name)
		return err
	})
	return contigs, err
}

func trainGenes(contigs []gene.Contig, code gene.Code, workers int) (*gene.Model, error) {
	const enough = 100_000
	bases := 0
	for _, c := range contigs {
		bases += len(c.Bases)
	}
	if bases < enough {
		warn(fmt.Sprintf("%d bases are few to learn from; a model of a whole genome (hmm gene train, then find --model) is more accurate", bases))
	}
	m, err := gene.Train(contigs, gene.Options{Code: code, Workers: workers})
	if err == nil && code == 0 && m.Code() != gene.Bacterial {
		warn("using genetic code 4, as genes here read through TGA; --code 11 overrides this")
	}
	return m, err
}

func loadGeneModel(path string, code gene.Code) (*gene.Model, error) {
	m, err := loadWith(path, gene.Load)
	if err == nil && code != 0 && code != m.Code() {
		return nil, wrongCall(fmt.Sprintf("%s was trained with genetic code %d, not %d", path, m.Code(), code))
	}
	return m, err
}
