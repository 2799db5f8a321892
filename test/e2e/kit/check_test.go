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

func TestOnlyProgressExtendsAWait(t *testing.T) {
	// Each letter is the failure of one minute. The last one ends the wait.
	for name, failures := range map[string]string{"Stuck": "aaaa", "Progress": "aabbcccc", "Flapping": "ababa", "NeverEnding": "abcdefghij"} {
		p := patience{step: 2 * time.Minute, whole: 8 * time.Minute}
		for minute, failure := range failures {
			if got, want := p.isOver(string(failure), time.Duration(minute)*time.Minute), minute == len(failures)-1; got != want {
				t.Errorf("%s: in minute %d, want over=%t, got %t", name, minute, want, got)
			}
		}
	}
}
