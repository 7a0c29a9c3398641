package train_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/experiment/train"
)

func ExampleTrain() {
	settings := train.Default()
	settings.Disks, settings.Steps, settings.Batch = 2, 100, 8
	model, err := train.Train(context.Background(), settings, circuit.Limits{}, nil)
	if err != nil {
		log.Fatal(err)
	}
	score, err := model.Score(context.Background(), 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(score.Whole, "of", score.Moves)
	// Output: 3 of 3
}
