package server

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// DefaultAddress can be reached from this machine alone.
const DefaultAddress = "127.0.0.1:8466"

const shortestToken = 16

// ErrNeedsToken is the cause of an error from Listen about an address that other machines can reach.
var ErrNeedsToken = errors.New("other machines could reach it, so it needs a token")

// Listen opens HOST:PORT for the server. Port 0 is any that is free.
func (s *Server) Listen(address string) (net.Listener, error) {
	address, err := allowedAddress(address, s.config.Token)
	if err != nil {
		return nil, err
	}
	return net.Listen("tcp", address)
}

func allowedAddress(address, token string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	switch {
	case err != nil:
		return "", fmt.Errorf("%q is not a host and a port, such as %s", address, DefaultAddress)
	case strings.EqualFold(host, "localhost"): // whatever a resolver would make of it
		return net.JoinHostPort("127.0.0.1", port), nil
	case token == "" && !isLoopback(host):
		return "", fmt.Errorf("%s: %w", address, ErrNeedsToken)
	}
	return address, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}

func checkToken(token string) error {
	if token != "" && (len(token) < shortestToken || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' })) {
		return fmt.Errorf(`a token has at least %d characters of ASCII, and no spaces; "openssl rand -hex 16" makes one`, shortestToken)
	}
	return nil
}

// admit decides whether a request is answered. A public one needs no token.
func (s *Server) admit(r *http.Request, public bool) error {
	if s.origins.Check(r) != nil {
		return refuse(http.StatusForbidden, "a web page from another origin cannot use this server")
	}
	if s.config.Token == "" {
		// A page could otherwise become this server's origin, by pointing its own name at 127.0.0.1.
		if !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
			return refuse(http.StatusForbidden, "without a token, the server answers only to localhost and loopback addresses, not to %q", r.Host)
		}
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if public || strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(token), []byte(s.config.Token)) == 1 {
		return nil
	}
	return refuse(http.StatusUnauthorized, `the token is missing or wrong; send the header "Authorization: Bearer TOKEN"`)
}
