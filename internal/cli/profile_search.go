package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/bio/profile"
)

func profileSearchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search PROFILES SEQUENCES",
		Short: "Find the sequences that match each profile, like hmmsearch",
		Long: `For each profile of a HMMER3 text file, list the sequences of a FASTA file that match it, with their
domains and alignments. Either file may be gzipped, or - for standard input.

An E-value is the number of hits that good to expect by chance. Hits up to 10 are reported,
and those up to 0.01 are included, or taken for true.`,
		Example: `  hmm profile search family.hmm proteins.faa
  hmm profile search --cut_ga --noali --domtblout domains.tbl Pfam-A.hmm.gz proteins.faa.gz`,
	}
	s := addProfileSearch(cmd, profile.Search)
	cmd.Flags().StringVarP(&s.alignment, "alignment", "A", "", "write an alignment of the included domains to `FILE`, as Stockholm")
	return cmd
}

func profileScanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan PROFILES SEQUENCES",
		Short: "Find the profiles that match each sequence, like hmmscan",
		Long: `For each sequence of a FASTA file, list the profiles of a HMMER3 text file that match it. The scores
are those of "hmm profile search", but E-values count profiles. There is no need for hmmpress.`,
		Example: "  hmm profile scan --cut_ga --domtblout domains.tbl Pfam-A.hmm proteins.faa",
	}
	addProfileSearch(cmd, profile.Scan)
	return cmd
}

// profileSearch holds the flags of search and scan.
type profileSearch struct {
	profile.Options
	layout                                profile.Layout
	report, table, domainTable, alignment string
	unfiltered, unwrapped                 bool
	cutoffs                               [profile.Noise + 1]bool
}

type searchFunc = func(context.Context, profile.Source[*profile.Profile], profile.Source[profile.Sequence], profile.Options, func(*profile.Result) error) error

func addProfileSearch(cmd *cobra.Command, search searchFunc) *profileSearch {
	s, flags := new(profileSearch), cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&s.report, "output", "o", "", "write the report to `FILE`")
	flags.StringVar(&s.table, "tblout", "", "write a row for each hit to `FILE`")
	flags.StringVar(&s.domainTable, "domtblout", "", "write a row for each domain to `FILE`")
	flags.BoolVar(&s.layout.NoAlignments, "noali", false, "leave alignments out of the report")
	flags.BoolVar(&s.layout.Accessions, "acc", false, "show accessions in place of names in the report")
	flags.IntVar(&s.layout.Width, "textw", 120, "keep the report's lines to `N` characters")
	flags.BoolVar(&s.unwrapped, "notextw", false, "do not limit the report's lines")
	s.addThresholds(cmd)
	flags.BoolVar(&s.unfiltered, "max", false, "turn off all filters: much slower, a little more sensitive")
	flags.Func("F1", "pass the ungapped filter up to this `P`-value (default 0.02)", aboveZero(&s.MSVFilter))
	flags.Func("F2", "pass the Viterbi filter up to this `P`-value (default 1e-3)", aboveZero(&s.ViterbiFilter))
	flags.Func("F3", "pass the Forward filter up to this `P`-value (default 1e-5)", aboveZero(&s.ForwardFilter))
	flags.BoolVar(&s.NoBiasFilter, "nobias", false, "turn off the filter for biased composition")
	flags.BoolVar(&s.NoNull2, "nonull2", false, "do not correct scores for biased composition")
	for _, filter := range []string{"F1", "F2", "F3"} {
		cmd.MarkFlagsMutuallyExclusive("max", filter)
	}
	cmd.Args = arguments("PROFILES", "SEQUENCES")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		s.settle(cmd)
		paths := []string{cmp.Or(s.report, "-"), s.table, s.domainTable, s.alignment}
		if err := checkOutputs(paths, args...); err != nil {
			return err
		}
		return withProfiles(args, func(profiles profile.Source[*profile.Profile], sequences profile.Source[profile.Sequence]) error {
			return writeFiles(paths, func(to []io.Writer) error {
				out := searchOutput{report: to[0], table: to[1], domainTable: to[2], alignment: to[3], layout: s.layout}
				out.heading = fmt.Sprintf("# %s\n# profiles:  %s\n# sequences: %s\n", cmd.CommandPath(), args[0], args[1])
				if err := search(cmd.Context(), profiles, sequences, s.Options, out.add); err != nil {
					return err
				}
				return out.end()
			})
		})
	})
	return s
}

func (s *profileSearch) addThresholds(cmd *cobra.Command) {
	flags := cmd.Flags()
	for _, t := range []struct {
		*profile.Threshold
		e, bits, shortE, shortBits, what, usual string
	}{
		{&s.Report, "evalue", "score", "E", "T", "report hits", "10"},
		{&s.ReportDomain, "domE", "domT", "", "", "report domains", "10"},
		{&s.Include, "incE", "incT", "", "", "include hits", "0.01"},
		{&s.IncludeDomain, "incdomE", "incdomT", "", "", "include domains", "0.01"},
	} {
		flags.FuncP(t.e, t.shortE, t.what+" up to this `E`-value (default: "+t.usual+")", aboveZero(&t.E))
		flags.FuncP(t.bits, t.shortBits, t.what+" from this score, in `BITS`", func(text string) error {
			bits, err := strconv.ParseFloat(text, 64)
			if t.Bits = &bits; err != nil || math.IsNaN(bits) {
				return errors.New("it must be a number")
			}
			return nil
		})
		defer cmd.MarkFlagsMutuallyExclusive(t.e, t.bits, "cut_ga", "cut_tc", "cut_nc") // once those exist
	}
	flags.BoolVar(&s.cutoffs[profile.Gathering], "cut_ga", false, "take all thresholds from each profile's gathering cutoffs")
	flags.BoolVar(&s.cutoffs[profile.Trusted], "cut_tc", false, "take them from its trusted cutoffs")
	flags.BoolVar(&s.cutoffs[profile.Noise], "cut_nc", false, "take them from its noise cutoffs")
	flags.FuncP("comparisons", "Z", "compute E-values as if there were `N` targets", aboveZero(&s.Z))
	flags.Func("domZ", "compute conditional E-values as if there were `N` hits", aboveZero(&s.DomainZ))
}

func aboveZero(value *float64) func(string) error {
	return func(text string) (err error) {
		if *value, err = strconv.ParseFloat(text, 64); err != nil || !(*value > 0) || math.IsInf(*value, 0) {
			return errors.New("it must be a number above 0")
		}
		return nil
	}
}

// settle sets the options that follow from several flags.
func (s *profileSearch) settle(cmd *cobra.Command) {
	s.Workers, s.Seed, s.NoAlignments = cpus(cmd), uint32(seed(cmd)), s.layout.NoAlignments && s.alignment == ""
	s.Warn = warn
	if s.unfiltered {
		s.MSVFilter, s.ViterbiFilter, s.ForwardFilter, s.NoBiasFilter = 1, 1, 1, true
	}
	if s.unwrapped {
		s.layout.Width = 0
	}
	for kind, given := range s.cutoffs {
		if given {
			s.Cutoffs = profile.CutoffKind(kind)
		}
	}
}

// searchOutput writes each result to the files that were asked for. The others are nil.
type searchOutput struct {
	report, table, domainTable, alignment io.Writer
	layout                                profile.Layout
	heading                               string
	started                               bool
	text                                  []byte
	err                                   error
}

func (o *searchOutput) write(to io.Writer, appendText func([]byte) []byte) {
	if to != nil && o.err == nil {
		if o.text = appendText(o.text[:0]); len(o.text) > 0 {
			_, o.err = to.Write(o.text)
		}
	}
}

func (o *searchOutput) print(to io.Writer, line string) {
	o.write(to, func(text []byte) []byte { return append(text, line...) })
}

func (o *searchOutput) add(r *profile.Result) error {
	if !o.started {
		o.print(o.report, o.heading+"\n")
	}
	o.write(o.report, func(text []byte) []byte { return r.AppendReport(text, o.layout) })
	o.write(o.table, func(text []byte) []byte { return r.AppendTable(text, !o.started) })
	o.write(o.domainTable, func(text []byte) []byte { return r.AppendDomainTable(text, !o.started) })
	if o.started = true; o.alignment != nil && o.err == nil {
		if a := r.Alignment(); a != nil {
			o.err = a.WriteStockholm(o.alignment)
		}
	}
	return o.err
}

// end adds the mark by which scripts know that HMMER has finished.
func (o *searchOutput) end() error {
	o.print(o.report, "[ok]\n")
	o.print(o.table, "#\n"+o.heading+"# [ok]\n")
	o.print(o.domainTable, "#\n"+o.heading+"# [ok]\n")
	return o.err
}
