package standin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/functionkyma/function-kyma/test/fake"
)

// An api is one of BTP's, with a client that fetches its token.
type api struct {
	base   string
	client *http.Client
}

func newAPI(ctx context.Context, transport *http.Client, base string, login clientcredentials.Config) api {
	return api{base: base, client: login.Client(context.WithValue(ctx, oauth2.HTTPClient, transport))}
}

// An apiError is an answer that is no success.
type apiError struct {
	status      int
	Description string `json:"description"`
}

func (e apiError) Error() string { return e.Description }

func hasStatus(err error, status int) bool {
	e, ok := errors.AsType[apiError](err)
	return ok && e.status == status
}

// call returns the Location of an asynchronous operation, or else fills in the answer.
func (a api) call(ctx context.Context, method, path string, body, answer any) (location string, _ error) {
	req, err := http.NewRequestWithContext(ctx, method, a.base+path, bytes.NewReader(encode(body)))
	if err != nil {
		return "", err
	}
	rsp, err := a.client.Do(req)
	if err != nil {
		return "", err
	}
	defer rsp.Body.Close() //nolint:errcheck // It was only read.
	switch {
	case rsp.StatusCode >= http.StatusBadRequest:
		refusal := apiError{status: rsp.StatusCode}
		_ = json.NewDecoder(rsp.Body).Decode(&refusal) // The status says enough.
		return "", refusal
	case rsp.StatusCode == http.StatusAccepted || answer == nil:
		return rsp.Header.Get("Location"), nil
	}
	return "", json.NewDecoder(rsp.Body).Decode(answer)
}

func get[T any](ctx context.Context, a api, path string) (answer T, err error) {
	_, err = a.call(ctx, http.MethodGet, path, nil, &answer)
	return answer, err
}

// first returns the first item of a collection that a query finds, or nil.
func first[T any](ctx context.Context, a api, collection, format string, args ...any) (*T, error) {
	list, err := get[fake.List[T]](ctx, a, collection+"?fieldQuery="+url.QueryEscape(fmt.Sprintf(format, args...)))
	if len(list.Items) == 0 {
		return nil, err
	}
	return &list.Items[0], nil
}

// remove counts what is gone already as removed.
func (a api) remove(ctx context.Context, path string) (location string, err error) {
	if location, err = a.call(ctx, http.MethodDelete, path, nil, nil); hasStatus(err, http.StatusNotFound) {
		return "", nil
	}
	return location, err
}
