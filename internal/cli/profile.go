package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/bio/profile"
)

func init() {
	register("profile", profileCommand)
	describers["profile"] = describeProfiles
}

func profileCommand() *cobra.Command {
	cmd := group("profile", "Search proteins or DNA with family profiles, as HMMER does",
		profileSearchCommand(), profileScanCommand(), profileBuildCommand(), profileAlignCommand())
	cmd.Long = `Build profile HMMs from alignments, and search, scan and align sequences with them.
The files, the order of arguments, the main flags and the tables are those of HMMER 3.`
	cmd.Example = `  hmm profile build family.hmm family.sto
  hmm profile search --tblout hits.tbl family.hmm proteins.faa`
	cmd.PersistentFlags().Uint("cpu", 0, "use `N` cores, as --workers does; 0 means one (default: all)")
	return cmd
}

func describeProfiles(file io.Reader) (string, error) {
	var text strings.Builder
	for p, err := range profile.ReadProfiles(file, "profiles").All() {
		if err != nil {
			return "", err
		}
		line := fmt.Sprintf("%s: %s profile of %d match states, with %.2f bits each. %s", p.Name, p.Alphabet, p.Len(), p.Information(), p.Description)
		text.WriteString(strings.TrimSpace(line) + "\n")
	}
	return text.String(), nil
}

// cpus is the value of HMMER's --cpu, or else of --workers.
func cpus(cmd *cobra.Command) int {
	if n, _ := cmd.Flags().GetUint("cpu"); cmd.Flags().Changed("cpu") {
		return int(min(max(n, 1), mostWorkers))
	}
	return workers(cmd)
}

// withProfiles opens the two files of a call PROFILES SEQUENCES.
func withProfiles(args []string, use func(profile.Source[*profile.Profile], profile.Source[profile.Sequence]) error) error {
	return withFile(args[0], func(profiles *os.File, profilesName string) error {
		return withFile(args[1], func(sequences *os.File, name string) error {
			return use(profile.ReadProfiles(profiles, profilesName), profile.ReadSequences(sequences, name))
		})
	})
}

func profileAlignCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "align PROFILE SEQUENCES",
		Short: "Align sequences to a profile, like hmmalign",
		Long: `Print a multiple alignment of the sequences of a FASTA file, made by aligning each to PROFILE.
Matches are capitals and insertions small letters. PP lines give the confidence in each, in tenths.`,
		Example: "  hmm profile align -o family.sto family.hmm members.faa",
		Args:    arguments("PROFILE", "SEQUENCES"),
	}
	path := cmd.Flags().StringP("output", "o", "", "write to `FILE`")
	trim := cmd.Flags().Bool("trim", false, "leave out the residues before and after the match")
	stockholm, fasta := (*profile.Alignment).WriteStockholm, (*profile.Alignment).WriteFASTA
	write := stockholm
	addChoice(cmd, "outformat", "write `stockholm|afa` (default stockholm)", map[string]func(*profile.Alignment, io.Writer) error{
		"stockholm": stockholm, "Stockholm": stockholm, "pfam": stockholm, "Pfam": stockholm, "afa": fasta,
	}, &write)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if err := checkNotInput(*path, args...); err != nil {
			return err
		}
		return withProfiles(args, func(profiles profile.Source[*profile.Profile], sequences profile.Source[profile.Sequence]) error {
			var only *profile.Profile
			for p, err := range profiles.All() {
				if err != nil {
					return err
				}
				if only != nil {
					return fmt.Errorf("%s: there are several profiles in it, and align takes one", args[0])
				}
				only = p
			}
			a, err := profile.Align(cmd.Context(), only, sequences, profile.AlignOptions{Trim: *trim, Workers: cpus(cmd)})
			if err != nil {
				return err
			}
			return writeFile(*path, func(w io.Writer) error { return write(a, w) })
		})
	})
	return cmd
}

func profileBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build OUT.hmm ALIGNMENT",
		Short: "Make a profile from an alignment, like hmmbuild",
		Long: `Estimate and calibrate a profile for each alignment of a Stockholm or aligned FASTA file.
As in hmmbuild, the file to write comes first. HMMER reads the result.`,
		Example: "  hmm profile build family.hmm family.sto",
		Args:    arguments("OUT.hmm", "ALIGNMENT"),
	}
	var o profile.BuildOptions
	var fraction amount
	flags := cmd.Flags()
	flags.StringVarP(&o.Name, "name", "n", "", "call the profile `NAME` (default: the alignment's ID, or its file's name)")
	summary := flags.StringP("output", "o", "", "write the summary to `FILE`")
	flags.BoolVar(&o.Hand, "hand", false, "take the match columns from the #=GC RF line")
	flags.Var(&fraction, "symfrac", "make a match state of each column that this `PART` of the sequences fill (default 0.5)")
	alphabets := map[string]profile.Alphabet{"amino": profile.Protein, "dna": profile.DNA, "rna": profile.RNA}
	for name, a := range alphabets {
		flags.Bool(name, false, fmt.Sprintf("the alphabet is %s (default: a guess)", a))
	}
	cmd.MarkFlagsMutuallyExclusive("amino", "dna", "rna")
	cmd.MarkFlagsMutuallyExclusive("hand", "symfrac")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		for name, a := range alphabets {
			if given, _ := flags.GetBool(name); given {
				o.Alphabet = &a
			}
		}
		if fraction.value != nil && *fraction.value > 1 {
			return wrongCall("--symfrac must be from 0 to 1")
		}
		if holdsAlignment(args[0]) {
			return wrongCall(args[0] + " is an alignment, and would be replaced; the profile to write comes first")
		}
		o.SymbolFraction, o.Seed = fraction.value, uint32(seed(cmd))
		paths := []string{cmp.Or(args[0], "-"), *summary}
		if *summary == "" && !isStdout(args[0]) {
			paths[1] = "-"
		}
		if err := checkOutputs(paths, args[1]); err != nil {
			return err
		}
		return withFile(args[1], func(file *os.File, name string) error {
			return writeFiles(paths, func(to []io.Writer) error {
				return buildProfiles(profile.ReadAlignments(file, name), name, o, to[0], cmp.Or[io.Writer](to[1], os.Stderr))
			})
		})
	})
	return cmd
}

// holdsAlignment catches a call such as "build *.sto", which would write over the first file.
func holdsAlignment(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || isStdout(path) {
		return false
	}
	return withFile(path, func(file *os.File, name string) error {
		for _, err := range profile.ReadAlignments(file, name).All() {
			return err
		}
		return io.EOF
	}) == nil
}

func buildProfiles(alignments profile.Source[*profile.Alignment], file string, o profile.BuildOptions, profiles, summary io.Writer) error {
	const header = "# idx name                  nseq  alen  mlen eff_nseq re/pos description\n" +
		"#---- -------------------- ----- ----- ----- -------- ------ -----------\n"
	base := strings.TrimSuffix(filepath.Base(file), ".gz")
	o.DefaultName = strings.TrimSuffix(base, filepath.Ext(base))
	count, heading := 0, header
	for a, err := range alignments.All() {
		if err != nil {
			return err
		}
		if count++; count > 1 && o.Name != "" {
			return wrongCall(fmt.Sprintf("-n names one profile, but %s has several alignments", file))
		}
		p, err := profile.Build(a, o)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		_, errProfile := p.WriteTo(profiles)
		_, errSummary := fmt.Fprintf(summary, "%s%-5d %-20s %5d %5d %5d %8.2f %6.3f %s\n", heading,
			count, p.Name, p.Sequences, a.Width(), p.Len(), p.EffectiveSequences, p.Information(), p.Description)
		if err := errors.Join(errProfile, errSummary); err != nil {
			return err
		}
		heading, o.DefaultName = "", "" // later alignments must have names of their own
	}
	return nil
}
