package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tczero/tczero/internal/atomicfile"
	"github.com/tczero/tczero/internal/chart"
	"github.com/tczero/tczero/internal/suggest"
	"github.com/tczero/tczero/internal/table"
)

func experimentCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "experiment",
		Short: "Write prompts, ask a language model, grade its replies, train a transformer",
		Example: `  tczero experiment prompts hanoi --n 3..9 -o prompts.jsonl
  tczero experiment run prompts.jsonl --url "$SERVER/v1" --model NAME -o run.jsonl
  tczero experiment grade run.jsonl --plot accuracy.pdf
  tczero experiment train -o trained.safetensors`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			var names []string
			for _, sub := range cmd.Commands() {
				names = append(names, sub.Name())
			}
			return fmt.Errorf("unknown command %q; %s", args[0], suggest.Hint(args[0], names))
		},
	}
	cmd.AddCommand(trainCommand(a))
	return cmd
}

// accuracyFlags say how a table of accuracies is shown.
type accuracyFlags struct {
	format string
	json   bool
	plots  []string
}

func (f *accuracyFlags) add(cmd *cobra.Command) {
	addChoiceFlag(cmd, &f.format, "format", "how to write the table", table.Formats()...)
	addJSONFlag(cmd, &f.json)
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	cmd.Flags().StringArrayVar(&f.plots, "plot", nil, "draw accuracy over n in a .svg, .pdf or .png `FILE`")
}

// check finds what would make show fail, before the long work.
func (f *accuracyFlags) check() error {
	for _, path := range f.plots {
		if _, err := chart.FormatOf(path); err != nil {
			return err
		}
		if err := atomicfile.Check(path); err != nil {
			return err
		}
	}
	return nil
}

func (f *accuracyFlags) show(ctx context.Context, w io.Writer, rows table.Table, figure chart.Figure) error {
	format, err := table.FormatNamed(f.format)
	if err != nil {
		return err
	}
	if f.json {
		format = table.JSON
	}
	if err := rows.Write(w, format); err != nil {
		return err
	}
	for _, path := range f.plots {
		kind, err := chart.FormatOf(path)
		if err != nil {
			return err
		}
		if err := atomicfile.Write(ctx, path, func(w io.Writer) error { return figure.Write(w, kind) }); err != nil {
			return err
		}
	}
	return nil
}

// share writes a part of 1 to four places. It is 1.0000 or 0.0000 only if it is exactly that.
func share(x float64) string {
	if 0 < x && x < 1 {
		x = min(max(x, 0.0001), 0.9999)
	}
	return fmt.Sprintf("%.4f", x)
}
