package parallel

import (
	"fmt"
	"testing"
)

func TestTryReturnsTheFirstErrorByNumber(t *testing.T) {
	for workers := range 4 {
		err := Try(9, workers, func(job int) error {
			if job < 4 {
				return nil
			}
			return fmt.Errorf("job %d", job)
		})
		if err == nil || err.Error() != "job 4" {
			t.Errorf("%d workers gave %v", workers, err)
		}
	}
}
