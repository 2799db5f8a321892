package fake

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"
)

// The operator's credentials for the Service Manager.
const (
	OperatorClientID     = "operator"
	OperatorClientSecret = "operator-" + Canary
)

// Handler serves both APIs and their token endpoint. The URL is that of the server, and
// must be HTTPS: provider-hana speaks nothing else.
func (b *BTP) Handler(url string) http.Handler {
	defer b.lock()()
	b.url = url
	mux := http.NewServeMux()
	mux.Handle("POST /oauth/token", b.serve(b.token))
	for pattern, e := range b.serviceManager() {
		mux.Handle(pattern, b.serve(func(r *http.Request) (answer, error) {
			if clientOf(r) != OperatorClientID {
				return answer{}, errUnauthorized
			}
			return e(r)
		}))
	}
	for pattern, e := range b.adminAPI() {
		mux.Handle(pattern, b.serve(e))
	}
	return mux
}

type (
	endpoint func(*http.Request) (answer, error)

	answer struct {
		// status defaults to 200.
		status   int
		location string
		body     any
	}

	errorBody struct {
		Error       string `json:"error"`
		Description string `json:"description"`
	}
)

var errUnauthorized = statusError{http.StatusUnauthorized, "bad credentials"}

// serve calls an endpoint with the lock.
func (b *BTP) serve(e endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		unlock := b.lock()
		a, err := e(r)
		if err != nil {
			a = refusal(err)
		}
		body := encode(a.body)
		unlock()

		w.Header().Set("Content-Type", "application/json")
		if a.location != "" {
			w.Header().Set("Location", a.location)
		}
		if a.status == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", time.Now().Add(2*time.Second).UTC().Truncate(time.Second).String())
		}
		w.WriteHeader(cmp.Or(a.status, http.StatusOK))
		_, _ = w.Write(body) // The client may be gone.
	}
}

func refusal(err error) answer {
	status := http.StatusBadRequest
	if e, ok := errors.AsType[statusError](err); ok {
		status = e.status
	} else if errors.Is(err, errNotFound) {
		status = http.StatusNotFound
	}
	return answer{status: status, body: errorBody{http.StatusText(status), cmp.Or(err.Error(), http.StatusText(status))}}
}

func read[T any](r *http.Request) (body T, err error) {
	return body, json.NewDecoder(r.Body).Decode(&body)
}

// token hands out the client's ID as its token.
func (b *BTP) token(r *http.Request) (answer, error) {
	id, secret, basic := r.BasicAuth()
	if !basic {
		id, secret = r.FormValue("client_id"), r.FormValue("client_secret")
	}
	bd := b.bindingOfClient(id)
	if (id != OperatorClientID || secret != OperatorClientSecret) && (bd == nil || secret != secretValue("clientsecret", bd.id)) {
		return answer{}, errUnauthorized
	}
	return answer{body: struct {
		Token string `json:"access_token"`
		Type  string `json:"token_type"`
	}{id, "bearer"}}, nil
}

func (b *BTP) bindingOfClient(id string) *binding {
	return b.bindings[strings.TrimPrefix(id, clientID(""))]
}

func clientOf(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}
