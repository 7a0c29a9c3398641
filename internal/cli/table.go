package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tczero/tczero/internal/measure"
	"github.com/tczero/tczero/internal/table"
)

type tableFlags struct {
	ns     nFlag
	format string
	json   bool
	jobs   int
}

func tableCommand(a *app) *cobra.Command {
	var flags tableFlags
	cmd := &cobra.Command{
		Use:   "table SPEC... [--n N]",
		Short: "Measure depth and size over n",
		Long: `Table builds each SPEC at each n and prints its measures.

Inputs and constants have depth 0, and negation is free. Only the gates that an
output depends on are counted; wires are their non-zero weights.`,
		Example: `  tczero table hanoi.move --n 1..16
  tczero table hanoi.move hanoi.recursive --n '4..1024*2' --format csv
  tczero table adder.aig`,
		Args:              arguments(1, -1),
		ValidArgsFunction: completeSpec,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.table(cmd.Context(), args, flags) },
	}
	flags.ns.addRange(cmd)
	addChoiceFlag(cmd, &flags.format, "format", "how to write the table", table.Formats()...)
	cmd.Flags().BoolVar(&flags.json, "json", false, "the same as --format json")
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	addJobsFlag(cmd, &flags.jobs)
	return cmd
}

func (a *app) table(ctx context.Context, texts []string, flags tableFlags) error {
	if flags.json {
		flags.format = "json"
	}
	format, err := table.FormatNamed(flags.format)
	if err != nil {
		return err
	}
	specs, err := a.catalog().OpenAll(ctx, texts)
	if err != nil {
		return err
	}
	plan, err := measure.Plan(specs, flags.ns)
	if err != nil {
		return err
	}
	out := format.NewWriter(a.stdout, measure.Columns)
	bar := a.startProgress("measuring", len(plan))
	err = measure.Each(ctx, flags.jobs, plan, func(row measure.Row) error {
		return bar.step(func() error { return out.Row(row.Cells()...) })
	})
	bar.close()
	return errors.Join(err, out.Close())
}
