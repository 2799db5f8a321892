package kit

import (
	"errors"
	"testing"
	"time"
)

func TestOnlyAnOldConditionIsLookedAtAgain(t *testing.T) {
	start, unready := time.Now(), errors.New("unready")
	for name, tc := range map[string]struct {
		first   error
		excused bool
	}{
		"WrittenBack": {compositeError{unready, start.Add(-time.Second)}, true},
		"New":         {compositeError{unready, start.Add(time.Second)}, false},
		"NoXR":        {unready, false},
	} {
		results := []error{tc.first, nil}
		err := withoutWriteBacks(func() (err error) {
			err, results = results[0], results[1:]
			return err
		}, start)
		if (err == nil) != tc.excused {
			t.Errorf("%s: want excused to be %t, got the error %v", name, tc.excused, err)
		}
	}
}
