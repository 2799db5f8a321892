package preview

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/functionkyma/function-kyma/internal/kymafn/subject"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// workers is how many XRs are planned at a time. Most of that is waiting for the API server.
const workers = 16

// Fleet plans n XRs, and calls done after each. They are played one by one, which takes
// linear time. Those that change what another uses are then played again, together: one
// may free an instance that the other deletes.
func (p *Player) Fleet(ctx context.Context, n int, load func(context.Context, int) (subject.Subject, error), done func()) ([]Plan, error) {
	subjects, plans, errs := make([]subject.Subject, n), make([]Plan, n), make([]error, n)
	playTogether := func(members ...int) {
		var group []subject.Subject
		for _, i := range members {
			group = append(group, subjects[i])
		}
		results, err := p.Plan(ctx, group...)
		errs[members[0]] = err
		for j, result := range results {
			plans[members[j]] = result
		}
	}

	inParallel(n, func(i int) {
		if subjects[i], errs[i] = load(ctx, i); errs[i] == nil {
			playTogether(i)
		}
		done()
	}, errs)
	if err := summarize(subjects, errs); err != nil {
		return nil, err
	}
	groups := related(plans)
	inParallel(len(groups), func(i int) { playTogether(groups[i]...) }, errs)
	return plans, summarize(subjects, errs)
}

// inParallel turns a panic into an error. It would exit with the code of a plan without deletes.
func inParallel(n int, do func(int), errs []error) {
	var group errgroup.Group
	group.SetLimit(workers)
	for i := range n {
		group.Go(func() (err error) {
			defer func() {
				if r := recover(); r != nil {
					err = fmt.Errorf("kymafn hit a bug, please report it: %T\n%s", r, debug.Stack())
				}
			}()
			do(i)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		errs[0] = err
	}
}

// summarize says each error once, with the XRs that have it.
func summarize(subjects []subject.Subject, errs []error) error {
	names := map[string][]string{}
	for i, err := range errs {
		if err != nil {
			names[err.Error()] = append(names[err.Error()], subjects[i].Name())
		}
	}
	var all []error
	for _, message := range slices.Sorted(maps.Keys(names)) {
		const listed = 5
		all = append(all, fmt.Errorf("cannot plan %s:\n%s", reason.List(names[message], listed), message))
	}
	return errors.Join(all...)
}

// related returns the indexes of the plans that affect each other, in groups of two or more.
func related(plans []Plan) (groups [][]int) {
	users, altered := map[string][]int{}, map[string]bool{}
	for i, plan := range plans {
		for key := range plan.uses {
			users[key] = append(users[key], i)
		}
		maps.Copy(altered, plan.alters)
	}
	grouped := make([]bool, len(plans))
	for i := range plans {
		var group []int
		for queue := []int{i}; len(queue) > 0; queue = queue[1:] {
			next := queue[0]
			if grouped[next] {
				continue
			}
			grouped[next], group = true, append(group, next)
			for key := range plans[next].uses {
				if altered[key] {
					queue, altered[key] = append(queue, users[key]...), false
				}
			}
		}
		if slices.Sort(group); len(group) > 1 {
			groups = append(groups, group)
		}
	}
	return groups
}
