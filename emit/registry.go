package emit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gohmm/hmm/internal/jsonfile"
)

var registry = struct {
	sync.RWMutex
	decoders map[string]func([]byte) (Family, error)
}{decoders: map[string]func([]byte) (Family, error){}}

func init() {
	Register[Categorical]()
	Register[Poisson]()
	Register[Gaussian]()
	Register[FullGaussian]()
	Register[Mixture]()
	Register[TiedGaussian]()
	Register[SphericalGaussian]()
	Register[StudentT]()
	Register[Bernoulli]()
	Register[NegativeBinomial]()
	Register[Gamma]()
	Register[LogNormal]()
	Register[Regression]()
	Register[SwitchingMean]()
	Register[Scores]()
	Register[PerColumn]()
	Register[Tied]()
}

// Register lets models of family F, a struct type, be loaded. It panics if the name is taken.
func Register[F Family]() {
	var empty F
	registry.Lock()
	defer registry.Unlock()
	if registry.decoders[empty.Type()] != nil {
		panic("emit: type " + empty.Type() + " is registered twice")
	}
	registry.decoders[empty.Type()] = func(parameters []byte) (Family, error) {
		return jsonfile.Decode[F](parameters)
	}
}

// Types lists the registered families, in alphabetical order.
func Types() []string {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Sorted(maps.Keys(registry.decoders))
}

// Lookup returns the empty family of a type.
func Lookup(name string) (Family, error) { return decode(name, []byte("{}")) }

// decode reads a family of the given type from a JSON object of its parameters.
func decode(name string, parameters []byte) (Family, error) {
	registry.RLock()
	decode := registry.decoders[name]
	registry.RUnlock()
	if decode == nil {
		return nil, fmt.Errorf("unknown emission type %q; the types are %s", name, strings.Join(Types(), ", "))
	}
	return decode(parameters)
}
