package wake

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/speech/internal/samples"
)

func TestAdaptingAndReviewingEachHelpANewVoice(t *testing.T) {
	var zeros []Clip
	var others []audio.Sound
	for _, speaker := range []string{"jackson", "theo", "george"} {
		for i, clip := range samples.Archive(t, "fsdd/"+speaker+".tar.gz") {
			if strings.HasPrefix(clip.Name, "0_") {
				zeros = append(zeros, Clip{clip.Name, clip.Sound})
			} else if i%4 == 0 {
				others = append(others, clip.Sound)
			}
		}
	}
	m, err := Train(t.Context(), zeros, Options{Others: others})
	check(t, err)
	clips, stream := samples.Archive(t, "fsdd/yweweler.tar.gz"), audio.Sound{Rate: 8000}
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(clips)) {
		stream.Samples = append(append(stream.Samples, clips[i].Samples...), make([]float32, stream.Rate/4)...)
	}
	listen := func(adapt, review bool, piece int) (found []Detection) {
		l, err := m.NewListener(stream.Rate, DefaultSensitivity)
		if check(t, err); !adapt {
			l.spotter.voice = nil
		}
		if !review {
			l.review, l.least = nil, l.threshold
		}
		for part := range slices.Chunk(stream.Samples, piece) {
			found = append(found, l.Hear(part)...)
		}
		if adapt && len(l.spotter.voice.states) > 2*memory+period {
			t.Errorf("it keeps %d frames", len(l.spotter.voice.states))
		}
		return found
	}
	plain, adapted, reviewed := listen(false, false, math.MaxInt), listen(true, false, math.MaxInt), listen(true, true, math.MaxInt)
	if len(adapted) < len(plain)+5 || len(reviewed) <= len(adapted) || len(reviewed) > 52 {
		t.Errorf("there are 50; it finds %d, %d by adapting, and %d by reviewing too", len(plain), len(adapted), len(reviewed))
	}
	if pieces := listen(true, true, 999); !slices.Equal(pieces, reviewed) {
		t.Errorf("in pieces %v, but whole %v", pieces, reviewed)
	}
}
